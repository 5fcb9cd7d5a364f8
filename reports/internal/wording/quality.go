package wording

import (
	"fmt"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/summary"
)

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
