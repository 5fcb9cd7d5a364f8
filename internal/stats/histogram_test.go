package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/stats"
)

// upTo holds 1 ms to n ms, so that a value is its rank.
func upTo(n int) stats.Distribution {
	var h stats.Histogram
	for i := range n {
		h.Add(time.Duration(n-i) * time.Millisecond)
	}
	return h.Distribution()
}

func TestNearestRank(t *testing.T) {
	near(t, "p90 of 48", upTo(48).Quantile(0.9), 44, 0)
	for _, n := range []int{1, 2, 100, 300, 1999} {
		d := upTo(n)
		for percent := 1; percent <= 100; percent++ {
			near(t, "a percentile", d.Quantile(float64(percent)/100), float64((percent*n+99)/100), 0)
		}
	}
}

func TestPercentilesMatchASort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{50, 2048, 2049, 30000} {
		var whole, merged stats.Histogram
		var shards [3]stats.Histogram
		values := make([]time.Duration, n)
		for i := range values {
			// The scale grows, so that values keep falling outside the histogram's range.
			values[i] = time.Duration(math.Exp(5 + random.NormFloat64() + 28*float64(i)/float64(n)))
			whole.Add(values[i])
			shards[i%7%3].Add(values[i])
		}
		for i := range shards {
			merged.Merge(&shards[i])
		}
		slices.Sort(values)
		d, m := whole.Distribution(), merged.Distribution()
		near(t, "count", float64(d.Count()), float64(n), 0)
		near(t, "min", d.Quantile(0), stats.Millis(values[0]), 0)
		near(t, "max", d.Quantile(1), stats.Millis(values[n-1]), 0)
		for permille := 1; permille < 1000; permille++ {
			q, want := float64(permille)/1000, stats.Millis(values[(permille*n+999)/1000-1])
			near(t, "a percentile", d.Quantile(q), want, want/1000)
			near(t, "a merged percentile", m.Quantile(q), d.Quantile(q), 0)
		}
	}
}

func TestNoPercentileExceedsTheMaximum(t *testing.T) {
	for _, value := range []time.Duration{0, 500 * time.Millisecond, math.MaxInt64} {
		var h stats.Histogram
		for range 5000 {
			h.Add(value)
		}
		near(t, "p99", h.Distribution().Quantile(0.99), stats.Millis(value), 0)
	}
}

func TestPercentileIntervals(t *testing.T) {
	e := upTo(100).Estimate(0.5) // the textbook ranks for a median
	near(t, "low", e.Low, 40, 0)
	near(t, "high", e.High, 61, 0)
	for _, q := range []float64{0.5, 0.9, 0.95} {
		e := upTo(400).Estimate(q)
		low, high := int64(e.Low), int64(e.High)
		if atMost(low-1, 400, q) > 0.025 || atMost(low, 400, q) < 0.025 || atMost(high-1, 400, q) < 0.975 || atMost(high-2, 400, q) > 0.975 {
			t.Errorf("ranks %d to %d are not the narrowest that hold the quantile %v", low, high, q)
		}
	}
	for q, n := range map[float64]int{0.95: 72, 0.99: 368} {
		near(t, "the bound from one sample too few", upTo(n-1).Estimate(q).High, math.Inf(1), 0)
		near(t, "the bound from just enough", upTo(n).Estimate(q).High, float64(n), 0)
		near(t, "samples needed", float64(stats.SamplesToBound(q)), float64(n), 0)
	}
}

func TestLostWorkRanksLast(t *testing.T) {
	d := upTo(90).WithLost(10)
	near(t, "p90", d.Quantile(0.9), 90, 0)
	near(t, "p91", d.Quantile(0.91), math.Inf(1), 0)
	near(t, "above 80 ms", float64(d.Above(80)), 20, 0)
	if !math.IsNaN(upTo(0).Quantile(0.5)) {
		t.Error("no samples have a median")
	}
}
