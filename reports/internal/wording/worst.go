package wording

import (
	"fmt"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// findWorst names the stretches that are surely worse than the rest: no more of them than there are incidents.
func findWorst(s *summary.Summary, list *present.Sentences) {
	stretches := s.Worst.Stretches
	for _, w := range stretches[:min(len(stretches), len(s.Incidents))] {
		when := between(w.From, w.To)
		if w.By == summary.BySuccess {
			list.Add("In the worst stretch, %s, %s of %s succeeded, against %s in the rest.",
				when, percent(w.Success), present.Counted(w.Iterations, "iteration"), percent(w.Usual))
		} else {
			list.Add("In the slowest stretch, %s, the p95 was %s, against a usual %s.",
				when, millis(w.P95), millis(w.Usual))
		}
	}
}

// peakText says nothing of a load whose peak is near its mean, or comes only of chance.
func peakText(s *summary.Summary) string {
	if s.Run.Load.Steady() || !(s.Rate.Peak > 1.05*s.Rate.Asked) {
		return ""
	}
	return fmt.Sprintf("%s in the busiest %s, against a mean of %s",
		perSecond(s.Rate.Peak), present.FormatDuration(s.Worst.Over.Duration()), perSecond(s.Rate.Asked))
}
