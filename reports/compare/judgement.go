package compare

import (
	"slices"

	"github.com/jevprobe/probe/internal/stats"
)

// A Judgement is how a variant stands to its baseline.
type Judgement string

// The judgements.
const (
	Baseline     Judgement = "baseline"
	Equivalent   Judgement = "equivalent" // the interval lies within the margin
	Better       Judgement = "better"
	Worse        Judgement = "worse"
	Changed      Judgement = "changed" // answers without labels moved by more than noise
	Inconclusive Judgement = "inconclusive"
)

// judge reads the interval of a difference. One that lies within the margin is equivalent,
// and otherwise one that lies further from zero than beyond is better or worse.
func judge(e stats.Bounded, margin, beyond float64, higherIsBetter bool) Judgement {
	higher, lower := e.Above(beyond+dust) == stats.Yes, e.Below(-beyond-dust) == stats.Yes
	switch {
	case e.Within(margin+dust) == stats.Yes:
		return Equivalent
	case !higher && !lower:
		return Inconclusive
	case higher == higherIsBetter:
		return Better
	}
	return Worse
}

// combine is worse if any is, then better if any is, and equivalent only if all are.
func combine(all ...Judgement) Judgement {
	for _, j := range []Judgement{Worse, Changed, Better, Inconclusive} {
		if slices.Contains(all, j) {
			return j
		}
	}
	return Equivalent
}

// An aspect is one of the three things that are always judged.
type aspect string

const (
	onSuccess aspect = "success"
	onAnswers aspect = "answers"
	onMetrics aspect = "metrics"
)

// decide gives the verdict on a variant, and the aspect that gave it. The first that surely
// differs decides, except that no gain in success makes up for worse or changed answers.
func decide(success, answers, metrics Judgement) (Judgement, aspect) {
	switch {
	case success == Worse:
		return Worse, onSuccess
	case answers == Worse || answers == Changed:
		return answers, onAnswers
	case success == Better:
		return Better, onSuccess
	case answers == Better:
		return Better, onAnswers
	case metrics == Better || metrics == Worse:
		return metrics, onMetrics
	}
	return combine(success, answers, metrics), ""
}
