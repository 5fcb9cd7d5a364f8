package stats

import (
	"math"
	"testing"
)

func TestABinomialQuantileIsWhereTheChancesFirstAddUp(t *testing.T) {
	for n := int64(1); n < 5000; n += 1 + n/10 {
		for _, q := range []float64{0.001, 0.5, 0.9, 0.95, 0.99, 0.999} {
			for _, p := range []float64{tail, 1 - tail} {
				want, logChance := int64(0), float64(n)*math.Log(1-q)
				for sum := math.Exp(logChance); sum < p; sum += math.Exp(logChance) {
					logChance += math.Log(float64(n-want) / float64(want+1) * q / (1 - q))
					want++
				}
				if got := int64(binomialQuantile(float64(n), q, p)); got != want {
					t.Errorf("%d trials of chance %v: the quantile %v is %d, want %d", n, q, p, got, want)
				}
			}
		}
	}
}
