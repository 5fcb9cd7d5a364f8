package evidence

import (
	"cmp"
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/reports/internal/fold"
)

// Dust is more than rounding leaves, and less than any real difference.
const Dust = 1e-9

// Margin is the share of a cost or a latency within which a difference does not matter, to a comparison or a tuning.
const Margin = 0.05

// A score rates one labelled answer to a question of some type. It is NaN where it does not apply.
type score func(jev.Type, asking) float64

// scores are the metrics of answer quality that are a mean or a sum over cases.
var scores = map[string]score{
	"accuracy": func(_ jev.Type, a asking) float64 { return stats.OneIf(a.Pick == a.Label) },
	"wrong":    func(_ jev.Type, a asking) float64 { return stats.OneIf(a.Pick != a.Label) },
	"mae":      func(_ jev.Type, a asking) float64 { return math.Abs(a.Value - float64(a.Label)) },
	"log_loss": func(t jev.Type, a asking) float64 {
		p := a.spread(t)
		if uint(a.Label) < uint(len(p)) {
			return stats.LogLoss(p[a.Label])
		}
		return math.NaN()
	},
	"brier": func(t jev.Type, a asking) float64 {
		p := a.spread(t)
		if len(p) == 0 {
			return math.NaN()
		}
		return fold.Brier(t, p, a.Label)
	},
}

// spread is the probability of each option.
func (a asking) spread(t jev.Type) []float64 {
	if t == jev.Boolean {
		return []float64{1 - a.Value, a.Value}
	}
	return a.Probabilities
}

// HasScore reports whether a metric of answer quality, such as "brier", has a value for each case.
func HasScore(name string) bool { return scores[name] != nil }

// Scores are the labelled cases' scores on one question, each the mean over the times that it was asked.
type Scores struct {
	From, To    float64   // the sums on each side
	Differences []float64 // one for each case
	Moved       bool      // some answer is not the baseline's
	rose, fell  []pair
}

// Score rates the answers to a question by a score that HasScore knows.
func (c *Cases) Score(question, name string) Scores {
	s, known := c.scored[[2]string{question, name}]
	if known {
		return s
	}
	rate := scores[name]
	for _, p := range c.pairs {
		if p.base.question != question || !p.labelled() {
			continue
		}
		from, to := p.means(rate, c.SameWorld)
		switch {
		case math.IsNaN(from + to):
			continue
		case to > from+Dust:
			s.rose = append(s.rose, p)
		case to < from-Dust:
			s.fell = append(s.fell, p)
		}
		s.From, s.To, s.Differences = s.From+from, s.To+to, append(s.Differences, to-from)
		s.Moved = s.Moved || math.Abs(to-from) > Dust || p.moved()
	}
	c.scored[[2]string{question, name}] = s
	return s
}

// means is each side's score, over the askings that match.
func (p pair) means(rate score, shared bool) (from, to float64) {
	mean := func(t jev.Type, askings []asking) (sum float64) {
		for _, a := range askings {
			sum += rate(t, a)
		}
		return sum / float64(len(askings))
	}
	base, other := p.matched(shared)
	return mean(p.from.Type, base), mean(p.to.Type, other)
}

// Flips counts the cases whose score rose and fell.
func (s Scores) Flips(tests int) stats.Flips {
	return stats.Flips{
		Pairs: float64(len(s.Differences)), Up: float64(len(s.rose)), Down: float64(len(s.fell)), Tests: tests,
	}
}

// Flipped names those cases, in the order of the inputs.
func (s Scores) Flipped() (rose, fell []string) {
	names := func(pairs []pair) []string { // never nil, which JSON would write as null
		return append([]string{}, slice.Map(inOrder(pairs), func(p pair) string { return p.other.name() })...)
	}
	return names(s.rose), names(s.fell)
}

func inOrder(pairs []pair) []pair {
	return slices.SortedFunc(slices.Values(pairs), func(a, b pair) int {
		return cmp.Or(cmp.Compare(a.other.round, b.other.round), cmp.Compare(a.other.number, b.other.number))
	})
}

// Overall counts the labelled cases that gained right answers, over all their questions, and those that lost some.
// A case counts once, because its answers may go wrong together. Net is the right answers gained in all.
func (c *Cases) Overall(tests int) (flips stats.Flips, net float64) {
	gained := map[place]float64{}
	for _, p := range c.pairs {
		if !p.labelled() {
			continue
		}
		from, to := p.means(scores["accuracy"], c.SameWorld)
		if !math.IsNaN(from + to) {
			gained[p.base.place] += to - from
			net += to - from
		}
	}
	flips = stats.Flips{Pairs: float64(len(gained)), Tests: tests}
	for _, gain := range gained {
		flips.Up, flips.Down = flips.Up+stats.OneIf(gain > Dust), flips.Down+stats.OneIf(gain < -Dust)
	}
	return flips, net
}
