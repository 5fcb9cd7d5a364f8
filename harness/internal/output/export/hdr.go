package export

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"time"

	hdr "github.com/HdrHistogram/hdrhistogram-go"

	"github.com/jevprobe/probe/record"
)

const (
	hdrDigits = 3
	hdrTicks  = 5 // rows for each halving of the distance to 100%, as in HdrHistogram's own tools
)

type hdrWriter struct {
	out       *bufio.Writer
	latencies *hdr.Histogram
	others    int64 // calls that did not succeed
}

func newHDRWriter(w *bufio.Writer, _ *record.Run) writer {
	return &hdrWriter{out: w, latencies: hdr.New(1, math.MaxInt64, hdrDigits)}
}

func (w *hdrWriter) add(c *call) {
	switch {
	case c.warmup:
	case c.Outcome == record.OK:
		_ = w.latencies.RecordValue(int64(c.latency())) // every duration is in range
	default:
		w.others++
	}
}

func (w *hdrWriter) finish() (warnings []string, err error) {
	ok := w.latencies.TotalCount()
	if ok == 0 {
		return nil, errors.New("no call of this run succeeded, so it has no percentiles")
	}
	_, _ = w.latencies.PercentilesPrint(w.out, hdrTicks, float64(time.Millisecond))
	if w.others > 0 {
		warnings = append(warnings, fmt.Sprintf("The percentiles are of the calls that succeeded: %d of %d.",
			ok, ok+w.others))
	}
	return warnings, nil
}
