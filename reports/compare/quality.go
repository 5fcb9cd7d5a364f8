package compare

import (
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/evidence"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// maxCases is the most that an inconclusive verdict asks for.
const maxCases = 1_000_000

// Answers sets a variant's labelled answers to one question against the baseline's.
// Its figures cover the distinct cases that both have, and count each case once.
type Answers struct {
	Verdict Judgement `json:"verdict"`
	Cases   int       `json:"cases"`

	Accuracy         figure.Figure   `json:"accuracy"`
	BaselineAccuracy figure.Figure   `json:"baseline_accuracy"`
	AccuracyChange   figure.Estimate `json:"accuracy_change"`
	Brier            figure.Figure   `json:"brier"`
	BaselineBrier    figure.Figure   `json:"baseline_brier"`
	BrierChange      figure.Estimate `json:"brier_change"`

	// Fixed and Broken name the cases that the variant got right more often than the baseline, and less often.
	Fixed  []string `json:"fixed"`
	Broken []string `json:"broken"`

	accuracy, brier Change
	right           evidence.Scores
}

// scoreName is the last part of a quality metric's name, and empty for other metrics.
func scoreName(metric string) string {
	if !strings.HasPrefix(metric, "quality.") {
		return ""
	}
	return metric[strings.LastIndex(metric, ".")+1:]
}

// scoreChange judges right and wrong by the exact test on the cases that flipped, and the rest by a paired interval.
func (p *pairing) scoreChange(m gate.Metric, s evidence.Scores) Change {
	paired, flips := stats.Paired{Differences: s.Differences, Tests: p.answerTests()}, s.Flips(p.answerTests())
	n, scale := flips.Pairs, 1.0
	if m.Unit == present.Count {
		scale = n
	}
	c := newChange(m, figure.Figure(scale*s.From/n), figure.Figure(scale*s.To/n))
	e := paired.Directed()
	c.cases = func() int { return max(paired.PairsToSettle(-shareMargin, shareMargin, maxCases), 2*int(n)) }
	switch {
	case n == 0:
		return c
	case !s.Moved && p.sameAsking() && p.cases.SameWorld:
		e = stats.Bounded{} // the same questions got the same answers, to the last digit
	case m.Unit != present.Score:
		e = through(flips.Estimate(), (s.To-s.From)/n)
		c.cases = func() int { return flips.PairsToSettle(shareMargin, maxCases) }
	}
	c.Verdict = judge(e, shareMargin, 0, m.HigherIsBetter)
	c.Change = figure.Of(stats.Bounded{Value: scale * e.Value, Low: scale * e.Low, High: scale * e.High})
	return c
}

func (p *pairing) answersTo(question string) *Answers {
	right := p.cases.Score(question, "accuracy")
	accuracy := p.scoreChange(gate.Metric{Unit: present.Share, HigherIsBetter: true}, right)
	brier := p.scoreChange(gate.Metric{Unit: present.Score}, p.cases.Score(question, "brier"))
	a := &Answers{
		Verdict: accuracy.Verdict, Cases: len(right.Differences), accuracy: accuracy, brier: brier, right: right,
		Accuracy: accuracy.Value, BaselineAccuracy: accuracy.from, AccuracyChange: accuracy.Change,
		Brier: brier.Value, BaselineBrier: brier.from, BrierChange: brier.Change,
	}
	if brier.Value.Known() {
		a.Verdict = combine(accuracy.Verdict, brier.Verdict)
	}
	return a
}

// overall sets the labelled cases that got better against those that got worse, over all questions.
// It finds a change that is spread too thinly for any one question to show.
type overall struct {
	// Verdict is better, worse or inconclusive. Only the questions, each by its margin, can show equivalence.
	Verdict Judgement `json:"verdict"`
	Cases   int       `json:"cases"`
	Better  int       `json:"better"`
	Worse   int       `json:"worse"`
}

// overall is nil where it has nothing to add: with one question, or where each one's accuracy is settled.
func (p *pairing) overall(answers map[string]*Answers) *overall {
	open := false
	for _, a := range answers {
		open = open || a.accuracy.Verdict == Inconclusive
	}
	if len(answers) < 2 || !open {
		return nil
	}
	flips, net := p.cases.Overall(p.loneTests())
	o := &overall{Verdict: Inconclusive, Cases: int(flips.Pairs), Better: int(flips.Up), Worse: int(flips.Down)}
	verdict := judge(flips.Estimate(), shareMargin, 0, true)
	if verdict == Better && net > dust || verdict == Worse && net < -dust {
		o.Verdict = verdict
	}
	return o
}

func (o *overall) differs() bool { return o != nil && o.Verdict != Inconclusive }
