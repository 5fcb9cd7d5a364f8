package luck_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/luck"
)

func TestDrawsAreSpreadAndIndependent(t *testing.T) {
	const n = 100_000
	var uniform, normal, nextSeed, otherPurpose []float64
	for i := range uint64(n) {
		uniform = append(uniform, luck.Key(1).For("a").With(i).Uniform())
		nextSeed = append(nextSeed, luck.Key(2).For("a").With(i).Uniform())
		otherPurpose = append(otherPurpose, luck.Key(1).For("b").With(i).Uniform())
		normal = append(normal, luck.Key(1).With(i).Normal())
	}
	for name, c := range map[string]struct{ got, want float64 }{
		"uniform mean":    {stat.Mean(uniform, nil), 0.5},
		"uniform spread":  {stat.StdDev(uniform, nil), math.Sqrt(1.0 / 12)},
		"normal mean":     {stat.Mean(normal, nil), 0},
		"normal spread":   {stat.StdDev(normal, nil), 1},
		"next draw":       {stat.Correlation(uniform[1:], uniform[:n-1], nil), 0},
		"next seed":       {stat.Correlation(uniform, nextSeed, nil), 0},
		"another purpose": {stat.Correlation(uniform, otherPurpose, nil), 0},
	} {
		if math.Abs(c.got-c.want) > 4/math.Sqrt(n) {
			t.Errorf("%s: got %.4f, want %.4f", name, c.got, c.want)
		}
	}
}
