package export

import (
	"bufio"
	"errors"
	"fmt"
	"iter"
	"math"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"

	"github.com/jevprobe/probe/record"
)

const (
	hdrDigits = 3
	hdrTicks  = 5 // rows for each halving of the distance to 100%, as in HdrHistogram's own tools
)

func writeHDR(w *bufio.Writer, calls iter.Seq[*call]) (warnings []string, err error) {
	latencies, all := hdr.New(1, math.MaxInt64, hdrDigits), int64(0)
	for c := range calls {
		if c.warmup {
			continue
		}
		all++
		if c.Outcome == record.OK {
			_ = latencies.RecordValue(int64(c.latency())) // every duration is in range
		}
	}
	ok := latencies.TotalCount()
	if ok == 0 {
		return nil, errors.New("no call of this run succeeded, so it has no percentiles")
	}
	_, _ = latencies.PercentilesPrint(w, hdrTicks, float64(time.Millisecond))
	if ok < all {
		warnings = []string{fmt.Sprintf("The percentiles are of the calls that succeeded: %d of %d.", ok, all)}
	}
	return warnings, nil
}
