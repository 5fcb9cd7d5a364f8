package wording

import (
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// LeadsWithAnswers reports whether a run was made for its answers, and not for its load:
// it asks for thresholds, or goes through labelled cases a few times with no set duration.
func LeadsWithAnswers(s *summary.Summary) bool {
	const mostPasses = 10
	load, cases := s.Run.Load, int64(s.Run.Scenario.Cases)
	fewPasses := cases > 0 && load.Duration == 0 && load.Iterations <= mostPasses*cases
	return len(s.Questions()) > 0 && (fewPasses || s.Run.MaxError > 0)
}

func thresholds(s *summary.Summary) threshold.Report {
	r := threshold.Report{MaxError: s.Run.MaxError}
	for _, q := range s.Questions() {
		if q.Evidence != nil {
			r.Questions = append(r.Questions, q.Advice)
		}
	}
	return r
}

// findAnswers says where to act, and how far to trust the answers.
func findAnswers(s *summary.Summary) (list present.Sentences) {
	thresholds(s).Find(&list)
	findQuality(s, &list)
	questions := s.Questions()
	if len(questions) > 1 && questions[0].Accuracy < questions[len(questions)-1].Accuracy {
		list.Add("The least trustworthy question is %s, with %s right.",
			quotedKey(questions[0]), percent(questions[0].Accuracy))
	}
	findMissed(questions, &list)
	return list
}

// findMissed names the rare label whose misses are surest to be many.
func findMissed(questions []*summary.Quality, list *present.Sentences) {
	var of *summary.Quality
	var worst summary.Option
	var surest float64
	for _, q := range questions {
		for _, o := range q.ByOption {
			if !hidesMisses(q, o) {
				continue
			}
			atLeast := stats.Proportion(float64(o.Missed), float64(o.Cases)).Low
			if atLeast > surest {
				of, worst, surest = q, o, atLeast
			}
		}
	}
	if of != nil {
		list.Add(`Accuracy hides that %s missed %s of the %s labelled "%s".`, quotedKey(of), count(worst.Missed),
			present.Counted(worst.Cases, "case"), present.Clip(worst.Option, 40))
	}
}

// hidesMisses reports whether a rare label is missed much more often than the question's accuracy suggests.
func hidesMisses(q *summary.Quality, o summary.Option) bool {
	missed, wrong := float64(o.Missed)/float64(o.Cases), 1-float64(q.Accuracy)
	rare := o.Option != q.BaselineLabel
	mostly := missed > 0.5 && missed > wrong
	often := missed >= 0.25 && missed >= 2*wrong
	return rare && o.Missed >= 3 && (mostly || often)
}
