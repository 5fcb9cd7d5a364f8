package compare

import (
	"math"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// Rounds on a fitted profile average out their own luck, but not that of the survey, which both sides share.

// fittedPercentile bounds a difference by what it would be had the survey seen fewer slow attempts, or more.
func (p *pairing) fittedPercentile(seen float64, m gate.Metric, difference func(a, b float64) float64) stats.Bounded {
	e := exactly(seen)
	base, other := m.Fitted(p.base.Summary()), m.Fitted(p.other.Summary())
	for _, d := range []float64{difference(base.Low, other.Low), difference(base.High, other.High)} {
		if figure.Figure(d).Known() {
			e = e.Including(exactly(d))
		}
	}
	return e
}

// fittedSuccess bounds a difference in success, if only one side retries, by the failures that the survey allows.
func (p *pairing) fittedSuccess(seen float64) stats.Bounded {
	evidence, retries := p.other.Summary().Evidence, p.other.Run().Client.Attempts > 1
	if evidence.Attempts == 0 || retries == (p.base.Run().Client.Attempts > 1) {
		return exactly(seen)
	}
	n := evidence.Samples(1)
	saved := stats.Proportion(math.Abs(seen)*n, n)
	if seen < 0 || seen == 0 && !retries {
		saved.Low, saved.High = -saved.High, -saved.Low
	}
	return exactly(seen).Including(saved)
}
