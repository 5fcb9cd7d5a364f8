package compare

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/reports/gate"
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
}

// A score rates one labelled answer to a question of some type. It is NaN where it does not apply.
type score func(jev.Type, asking) float64

// scores are the metrics of answer quality that are a mean or a sum over cases.
var scores = map[string]score{
	"accuracy": func(_ jev.Type, a asking) float64 { return oneIf(a.Pick == a.Label) },
	"wrong":    func(_ jev.Type, a asking) float64 { return oneIf(a.Pick != a.Label) },
	"mae":      func(_ jev.Type, a asking) float64 { return math.Abs(a.Value - float64(a.Label)) },
	"log_loss": func(t jev.Type, a asking) float64 {
		if p := a.spread(t); uint(a.Label) < uint(len(p)) {
			return stats.LogLoss(p[a.Label])
		}
		return math.NaN()
	},
	"brier": func(t jev.Type, a asking) float64 {
		p := a.spread(t)
		switch {
		case len(p) == 0:
			return math.NaN()
		case t == jev.Boolean:
			return stats.Brier(p, a.Label) / 2
		case t == jev.Score:
			return stats.RankedProbability(p, a.Label)
		}
		return stats.Brier(p, a.Label)
	},
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// spread is the probability of each option.
func (a asking) spread(t jev.Type) []float64 {
	if t == jev.Boolean {
		return []float64{1 - a.Value, a.Value}
	}
	return a.Probabilities
}

// scoreName is the last part of a quality metric's name, and empty for other metrics.
func scoreName(metric string) string {
	if !strings.HasPrefix(metric, "quality.") {
		return ""
	}
	return metric[strings.LastIndex(metric, ".")+1:]
}

// A scored is one case's mean score on each side.
type scored struct {
	pair
	from, to float64
}

func (p *pairing) scoreCases(question string, rate score) (all []scored) {
	mean := func(t jev.Type, askings []asking) (sum float64) {
		for _, a := range askings {
			sum += rate(t, a)
		}
		return sum / float64(len(askings))
	}
	for _, c := range p.cases {
		if c.base.question != question || !c.labelled() {
			continue
		}
		base, other := c.matched(p.sameWorld())
		if s := (scored{c, mean(c.from.Type, base), mean(c.to.Type, other)}); !math.IsNaN(s.from + s.to) {
			all = append(all, s)
		}
	}
	return all
}

// scoreChange judges right and wrong by the exact test on the cases that flipped, and the rest by a paired interval.
func (p *pairing) scoreChange(m gate.Metric, rate score) Change {
	all := p.scoreCases(m.Question, rate)
	n := float64(len(all))
	paired, flips := stats.Paired{Tests: p.answerTests()}, stats.Flips{Pairs: n, Tests: p.answerTests()}
	var from, to float64
	for _, s := range all {
		from, to, paired.Differences = from+s.from, to+s.to, append(paired.Differences, s.to-s.from)
		flips.Up, flips.Down = flips.Up+oneIf(s.to > s.from+dust), flips.Down+oneIf(s.to < s.from-dust)
	}
	scale := 1.0
	if m.Unit == present.Count {
		scale = n
	}
	c := newChange(m, figure.Figure(scale*from/n), figure.Figure(scale*to/n))
	e := paired.Directed()
	c.cases = func() int { return max(paired.PairsToSettle(-shareMargin, shareMargin, maxCases), 2*len(all)) }
	identical := flips.Up+flips.Down == 0 && !slices.ContainsFunc(all, scored.moved)
	switch {
	case n == 0:
		return c
	case identical && p.sameAsking() && p.sameWorld():
		e = stats.Bounded{} // the same questions got the same answers, to the last digit
	case m.Unit != present.Score:
		e = through(flips.Estimate(), (to-from)/n)
		c.cases = func() int { return flips.PairsToSettle(shareMargin, maxCases) }
	}
	c.Verdict = judge(e, shareMargin, 0, m.HigherIsBetter)
	c.Change = figures(stats.Bounded{Value: scale * e.Value, Low: scale * e.Low, High: scale * e.High})
	return c
}

func (p *pairing) answersTo(question string) *Answers {
	change := func(name string, unit present.Unit, higherIsBetter bool) Change {
		m := gate.Metric{Unit: unit, HigherIsBetter: higherIsBetter, Question: question}
		return p.scoreChange(m, scores[name])
	}
	accuracy, brier := change("accuracy", present.Share, true), change("brier", present.Score, false)
	all := p.scoreCases(question, scores["accuracy"])
	a := &Answers{
		Verdict: accuracy.Verdict, Cases: len(all), Fixed: []string{}, Broken: []string{},
		accuracy: accuracy, brier: brier,
		Accuracy: accuracy.Value, BaselineAccuracy: accuracy.from, AccuracyChange: accuracy.Change,
		Brier: brier.Value, BaselineBrier: brier.from, BrierChange: brier.Change,
	}
	if brier.Value.Known() {
		a.Verdict = combine(accuracy.Verdict, brier.Verdict)
	}
	all = slices.DeleteFunc(all, func(s scored) bool { return math.Abs(s.to-s.from) <= dust })
	slices.SortFunc(all, func(x, y scored) int {
		return cmp.Or(cmp.Compare(x.other.round, y.other.round), cmp.Compare(x.other.number, y.other.number))
	})
	for _, s := range all {
		if s.to > s.from {
			a.Fixed = append(a.Fixed, s.other.name())
		} else {
			a.Broken = append(a.Broken, s.other.name())
		}
	}
	return a
}
