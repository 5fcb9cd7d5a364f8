package wording

import (
	"fmt"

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

func quotedKey(q *summary.Quality) string { return `"` + present.Clip(q.Key, 40) + `"` }

// findQuality says how many answers were wrong, and what they show of calibration.
func findQuality(s *summary.Summary, list *present.Sentences) {
	var scored, wrong, needed int64
	var off, calibrated, open []string
	for _, q := range s.Questions() {
		scored, wrong = scored+q.Scored, wrong+q.Wrong
		switch {
		case q.Calibrated == stats.No:
			off = append(off, fmt.Sprintf("%s on %s", q.Verdict, quotedKey(q)))
		case q.Calibrated == stats.Yes:
			calibrated = append(calibrated, quotedKey(q))
		case q.Verdict == stats.TooFew:
			open, needed = append(open, quotedKey(q)), max(needed, q.CasesNeeded)
		}
	}
	if scored == 0 {
		return
	}
	answers := "No answer was wrong"
	if wrong == 1 {
		answers = "1 of " + present.Counted(scored, "scored answer") + " was wrong"
	} else if wrong > 1 {
		answers = outOf(wrong, scored, "scored answer") + " were wrong"
	}
	switch {
	case off != nil:
		list.Add("%s, and the model is %s.", answers, present.FirstFew(off, 3))
	case calibrated == nil && open == nil:
		list.Add("%s. The answers had no probabilities, so only their accuracy is scored.", answers)
	case calibrated == nil:
		list.Add("%s, on too few cases to judge calibration: that takes about %s.", answers, count(needed))
	case len(calibrated) == len(s.Questions()):
		list.Add("%s, and the probabilities are calibrated.", answers)
	default:
		list.Add("%s, and the probabilities are calibrated on %s.", answers, present.FirstFew(calibrated, 3))
		if open != nil {
			list.Add("Judging %s takes about %s.", present.FirstFew(open, 3), present.Counted(needed, "case"))
		}
	}
}

func noteQuality(s *summary.Summary, list *present.Sentences) {
	var repeated *summary.Quality
	var shifted []string
	var off []*summary.Quality
	for _, q := range s.Questions() {
		if q.Calibrated == stats.No {
			off = append(off, q)
		}
		if q.Pooled > 0 {
			list.Add("%s scores %s together, since they are too many to score one by one.", quotedKey(q),
				present.Counted(q.Pooled, "question"))
		} else if repeated == nil && q.Cases < q.Scored {
			repeated = q
		}
		if q.RetriesShift {
			shifted = append(shifted, fmt.Sprintf("%s (%s against %s)",
				quotedKey(q), percent(q.FirstTry.Value), percent(q.Retried.Value)))
		}
	}
	if len(off) == 1 && off[0].ECE < 1.5*off[0].ECELimit {
		list.Add("The verdict on %s is close: a calibrated model gets such a verdict in 1 run in 20.",
			quotedKey(off[0]))
	}
	if repeated != nil {
		list.Add("Repeats are no new evidence: the intervals and floor of %s count its %s, not its %s.",
			quotedKey(repeated), present.Counted(repeated.Cases, "distinct case"),
			present.Counted(repeated.Scored, "answer"))
	}
	if len(shifted) > 0 {
		list.Add("Accuracy differs between first-try and retried calls on %s.", present.FirstFew(shifted, 3))
	}
}
