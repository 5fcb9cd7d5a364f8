package measured

import (
	"cmp"
	"fmt"
	"math"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
)

// Evidence is how much a profile was fitted to, as its range has it. A simulation averages its own luck out,
// but not that of the measurement, so it knows no share better than so many attempts show one.
type Evidence struct {
	Attempts, Worth int
	WorkVaries      float64
}

// Samples is how many independent samples stand behind a simulated share. In the simulation, so many requests
// were worth one. A queue magnifies an error in the fitted work by the part of that which is not the arrivals'.
func (e Evidence) Samples(effect float64) float64 {
	variance := e.WorkVaries * e.WorkVaries
	return float64(cmp.Or(e.Worth, e.Attempts)) / (1 + max(effect-1, 0)*variance/(1+variance))
}

// Quantile bounds a simulated quantile by the luck of the measurement. A request held so many calls.
func (e Evidence) Quantile(d stats.Distribution, q, batch float64) stats.Bounded {
	n := e.Samples(d.Effect(q) / batch)
	share := stats.Proportion(q*n, n)
	return stats.Bounded{Value: d.Quantile(q), Low: d.Quantile(share.Low), High: d.Quantile(share.High)}
}

// Warning says which of p50 and p95 the evidence does not carry to within a tenth. It is empty if it carries both.
func (e Evidence) Warning(d stats.Distribution, batch float64) string {
	if e.Attempts == 0 || d.Count() < stats.SamplesToBound(0.99) {
		return "" // a simulation so small has wider intervals of its own
	}
	for _, q := range []float64{0.5, 0.95} {
		b, ms := e.Quantile(d, q, batch), present.Milliseconds.Format
		if math.Max(b.High/b.Value, b.Value/b.Low) > 1/0.9 {
			return fmt.Sprintf("The profile cannot tell p%.0f to within 10%%: the %s that it was fitted to "+
				"leave it between %s and %s. A longer survey would narrow that.",
				100*q, present.Counted(e.Attempts, "attempt"), ms(figure.Figure(b.Low)), ms(figure.Figure(b.High)))
		}
	}
	return ""
}
