package stats_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/jevprobe/probe/internal/stats"
)

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

// atMost is P(X <= k) for n trials of chance p, summed term by term.
func atMost(k, n int64, p float64) (sum float64) {
	for i := range k + 1 {
		ways, _ := new(big.Int).Binomial(n, i).Float64()
		sum += ways * math.Pow(p, float64(i)) * math.Pow(1-p, float64(n-i))
	}
	return sum
}

func TestProportionIsClopperPearson(t *testing.T) {
	e := stats.Proportion(48, 50)
	near(t, "low", e.Low, 0.863, 0.0005)
	near(t, "high", e.High, 0.995, 0.0005)
	for _, c := range [][2]int64{{1, 2}, {1, 500}, {7, 20}, {199, 200}} {
		e := stats.Proportion(float64(c[0]), float64(c[1]))
		near(t, "the chance of as many at the low bound", 1-atMost(c[0]-1, c[1], e.Low), 0.025, 1e-9)
		near(t, "the chance of as few at the high bound", atMost(c[0], c[1], e.High), 0.025, 1e-9)
	}
	near(t, "none of 10", stats.Proportion(0, 10).High, 1-math.Pow(0.025, 0.1), 1e-12)
	near(t, "all of 10", stats.Proportion(10, 10).Low, math.Pow(0.025, 0.1), 1e-12)
	if !math.IsNaN(stats.Proportion(0, 0).Value) {
		t.Error("none of none has a value")
	}
}

func TestProportionOfHugeCounts(t *testing.T) {
	for _, n := range []float64{1e5, 2e5, 1e6, 1e8, 1e10} {
		for _, hits := range []float64{n / 2, n / 100, 9e4, n - 9e4} {
			e, p := stats.Proportion(hits, n), hits/n
			half := 1.95996 * math.Sqrt(p*(1-p)/n)
			near(t, "low", e.Low, p-half, half/20)
			near(t, "high", e.High, p+half, half/20)
		}
		near(t, "the Poisson bound on one failure", (1-stats.Proportion(n-1, n).Low)*n, 5.5716, 0.01)
	}
}

func TestMean(t *testing.T) {
	var m stats.Mean
	for _, x := range []float64{0.1, 0.2, 0.3, 0.4, 0.5} {
		m.Add(x)
	}
	e := m.Estimate(5)
	near(t, "mean", e.Value, 0.3, 1e-12)
	near(t, "half the interval", e.High-e.Value, 2.776445*math.Sqrt(0.025/5), 1e-6) // t for 4 degrees, from tables
	near(t, "the bound from one case", m.Estimate(1).High, math.Inf(1), 0)
}
