package evidence

import (
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
)

// distance is the total variation between two answers, of which a is in the words of from and b in those of to.
func distance(a, b asking, from, to *record.Question) float64 {
	if len(a.Probabilities) == 0 || len(b.Probabilities) == 0 {
		if a.Value == b.Value && translate(a.Pick, from, to) != b.Pick {
			return 1
		}
		return min(math.Abs(a.Value-b.Value), 1)
	}
	var sum float64
	for _, q := range b.Probabilities {
		sum += q
	}
	for i, p := range a.Probabilities {
		j := translate(i, from, to)
		if j >= 0 && j < len(b.Probabilities) {
			sum -= 2 * min(p, b.Probabilities[j])
		}
		sum += p
	}
	return sum / 2
}

// moved reports whether the variant gave an answer that the baseline, in the same world, never did.
func (p pair) moved() bool {
	if p.base == p.other {
		return false
	}
	for _, b := range p.other.askings {
		var met, same bool
		for _, a := range p.base.askings {
			if a.world == b.world && !same {
				met, same = true, distance(a, b, p.from, p.to) < Dust
			}
		}
		if met && !same {
			return true
		}
	}
	return false
}

// A gap sums how far apart answers are, and how often their picks differ.
type gap struct{ moved, flipped, n float64 }

// gapBetween leaves out the askings that have the same place in both lists, unless told not to. Where
// the lists overlap those are one asking, and on the mock they share their luck, which would hide noise.
func gapBetween(base, other []asking, from, to *record.Question, samePlaceToo bool) (g gap) {
	for i, a := range base {
		for j, b := range other {
			if a.world == b.world && (i != j || samePlaceToo) {
				g.moved += distance(a, b, from, to)
				g.flipped += stats.OneIf(translate(a.Pick, from, to) != b.Pick)
				g.n++
			}
		}
	}
	return g
}

// Gaps say how far apart answers lie.
type Gaps struct {
	Pairs   float64   // questions about distinct cases
	Flipped float64   // how many of them differ in their pick
	Moved   []float64 // for each case, the mean probability that moved
	Novel   bool      // the variant gave an answer that the baseline never did

	index     map[place]int
	questions []float64 // in each case's mean
}

func (s *Gaps) add(at place, g gap) {
	if g.n == 0 {
		return
	}
	i, seen := s.index[at]
	if !seen {
		i = len(s.Moved)
		s.index[at], s.Moved, s.questions = i, append(s.Moved, 0), append(s.questions, 0)
	}
	s.questions[i]++
	s.Moved[i] += (g.moved/g.n - s.Moved[i]) / s.questions[i]
	s.Pairs++
	s.Flipped += g.flipped / g.n
}

type gapsOf struct {
	repeat     luck.Key
	unlabelled bool
}

// Gaps sets the baseline's answers against the variant's, and against its own when it was asked again,
// in its rounds or in repeat. With unlabelled set, it leaves out the cases that labels can judge.
func (c *Cases) Gaps(repeat *Series, unlabelled bool) (between, noise Gaps) {
	key := gapsOf{repeat.answers.hash(), unlabelled}
	if known, ok := c.gaps[key]; ok {
		return known[0], known[1]
	}
	between.index, noise.index = map[place]int{}, map[place]int{}
	for _, p := range c.pairs {
		if unlabelled && p.labelled() {
			continue
		}
		base := p.base.askings
		again := repeat.answers.index[p.base.key]
		if again != nil {
			base = slices.Concat(base, again.askings)
		}
		twice := gapBetween(base, p.base.askings, p.from, p.from, false)
		noise.add(p.base.place, twice)
		between.add(p.base.place, gapBetween(base, p.other.askings, p.from, p.to, twice.n == 0))
		between.Novel = between.Novel || p.moved()
	}
	c.gaps[key] = [2]Gaps{between, noise}
	return between, noise
}
