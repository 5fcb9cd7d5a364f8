package draw

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/testruns"
)

func TestTheEndOfASteadyRunHasNoSpikeOrDip(t *testing.T) {
	for _, calls := range []int64{1000, 3201, 6000, 6401, 6550} {
		s := testruns.Run{Calls: int(calls), Gap: 10 * ms, Latency: 50 * ms, Spread: 20 * ms, FailRate: 0.1}.Summary()
		b, _ := barsOf(s)
		var sum summary.Point
		for i, rate := range b.rates(func(p summary.Point) int64 { return p.Calls }) {
			sum.Add(b.points[i], 1)
			if b.edges[i] < time.Duration(calls-1)*10*ms && math.Abs(rate-100) > 4 {
				t.Errorf("of %d calls at 100 a second, bar %d shows %g due", calls, i, rate)
			}
		}
		if sum.Calls != calls || sum.OK != s.Calls.OK || sum.Failed != s.Calls.Failed || sum.Attempts != s.Attempts.Total {
			t.Errorf("of %d calls, the bars hold %+v", calls, sum)
		}
		if ended := slices.Max(b.rates(func(p summary.Point) int64 { return p.OK })); ended > 135 {
			t.Errorf("of %d calls at 100 a second, a bar shows %g ending", calls, ended)
		}
		points := wholeSteps(s.Series)
		if last := points[len(points)-1]; last.Calls < points[0].Calls/2 {
			t.Errorf("of %d calls, the last percentiles are of %d", calls, last.Calls)
		}
	}
}
