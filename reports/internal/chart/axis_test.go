package chart

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/jevprobe/probe/internal/present"
	_ "github.com/jevprobe/probe/internal/seeded"
)

func tickLabels(a Axis, length vg.Length) (labels []string) {
	for _, tick := range a.ticksFor(length, func(string) vg.Length { return 50 }) {
		labels = append(labels, tick.Label)
	}
	return labels
}

func TestTicks(t *testing.T) {
	for _, c := range []struct {
		axis   Axis
		length vg.Length
		want   string
	}{
		{LatencyAxis("", 900, 7800), 300, "0|2 s|4 s|6 s|8 s"},
		{LatencyAxis("", 900, 7800), 200, "0|5 s"},
		{LatencyAxis("", 0.1, 0.3), 200, "0|100 µs|200 µs|300 µs"},
		{LatencyAxis("", 0.1, 1000), 300, "100 µs|1 ms|10 ms|100 ms|1 s"},
		{LatencyAxis("", 100, 3000), 450, "100 ms|200 ms|500 ms|1 s|2 s"},
		{FromZero("", present.Elapsed, 3600e3), 200, "0|20 min|40 min|60 min"},
		{CountAxis("", 2), 900, "0|1|2"},
		{CountAxis("", 30e3), 200, "0|10k|20k|30k"},
		{ShareAxis(""), 300, "0%|20%|40%|60%|80%|100%"},
		{PercentileAxis(50), 400, "p50|p90|p95|max"},
		{PercentileAxis(1e5), 460, "p50|p90|p99|p99.9|p99.99|p99.999|max"},
	} {
		if got := strings.Join(tickLabels(c.axis, c.length), "|"); got != c.want {
			t.Errorf("%g to %g in %v: got %s, want %s", c.axis.Min, c.axis.Max, c.length, got, c.want)
		}
	}
}

func TestAnyRangeOfLatenciesHasAScale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lo := math.Pow(10, rapid.Float64Range(-6, 7).Draw(t, "lo"))
		hi := lo * math.Pow(10, rapid.Float64Range(0, 6).Draw(t, "decades"))
		for _, a := range []Axis{LatencyAxis("", lo, hi), HistogramAxis(lo, hi)} {
			labels := tickLabels(a, 280)
			if len(labels) < 2 || labels[0] == labels[1] || a.Max <= hi {
				t.Fatalf("%g to %g has ticks %q", a.Min, a.Max, labels)
			}
		}
	})
}
