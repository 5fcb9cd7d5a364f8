package load

import (
	"math"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
)

func TestEachStageHoldsItsRateTimesItsLength(t *testing.T) {
	for _, arrivals := range []string{shape.Constant, shape.Poisson} {
		load := record.Load{Stages: "1m:10,30s:120,10s:0,5m:6/m,10s:3", Arrivals: arrivals}
		s := Plan{Load: load, Seed: 1}.Shape()
		var before int64
		for _, stage := range []struct{ end, want float64 }{{60, 600}, {90, 3600}, {100, 0}, {400, 30}, {410, 30}} {
			n := countBefore(s.schedule(), time.Duration(stage.end)*time.Second)
			allowed := 0.0
			if arrivals == shape.Poisson {
				allowed = 4 * math.Sqrt(stage.want)
			}
			if math.Abs(float64(n-before)-stage.want) > allowed {
				t.Errorf("%s: %d in the stage that ends at %v s, want %v", arrivals, n-before, stage.end, stage.want)
			}
			before = n
		}
		exact := arrivals == shape.Poisson || s.Most() == before
		if s.Most() < before || !exact || s.PeakRate() != 120 {
			t.Errorf("%s: at most %d of %d, with a peak of %v", arrivals, s.Most(), before, s.PeakRate())
		}
	}
}
