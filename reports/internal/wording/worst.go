package wording

import (
	"fmt"
	"math"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// findWorst names the stretches that are surely worse than the rest.
func findWorst(s *summary.Summary, list *present.Sentences) {
	for _, w := range s.Worst.Stretches {
		when := fmt.Sprintf("from %s to %s", intoRun(w.From), intoRun(w.To))
		if w.By == summary.BySuccess {
			list.Add("In the worst stretch, %s, %s of %s succeeded, against %s in the rest.",
				when, percent(w.Success), present.Counted(w.Iterations, "iteration"), percent(w.Usual))
		} else {
			list.Add("In the slowest stretch, %s, the p95 was %s, against a usual %s.",
				when, millis(w.P95), millis(w.Usual))
		}
	}
}

// intoRun writes an instant in full, as 1h2m10s: rounding would lose a short stretch in a long run.
func intoRun(ms figure.Figure) string { return time.Duration(math.Round(float64(ms) * 1e6)).String() }

// peakText says nothing of a load whose peak is near its mean, or comes only of chance.
func peakText(s *summary.Summary) string {
	if s.Run.Load.Steady() || !(s.Rate.Peak > 1.05*s.Rate.Asked) {
		return ""
	}
	return fmt.Sprintf("%s in the busiest %s, against a mean of %s",
		perSecond(s.Rate.Peak), intoRun(s.Worst.Over), perSecond(s.Rate.Asked))
}
