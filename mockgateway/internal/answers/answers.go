// Package answers makes up answers that have a stated accuracy and calibration.
package answers

import (
	"cmp"
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
)

const defaultAccuracy = 0.9

// A Generator answers questions.
//
// It is calibrated by construction. It deals out whole hundredths, and then
// puts the label under each share with just the chance that the share states.
type Generator struct {
	key         luck.Key
	truth       func(jev.State, *jev.Question) int
	baseRates   map[uint64]float64
	accuracy    float64
	temperature float64
	tops        map[topsKey]*tops
	canned      map[uint64]jev.Answer // by question; nil unless the profile asks for them
}

// New returns a generator. The truth gives the labels, and may be nil.
func New(p *profile.Profile, key luck.Key, truth func(jev.State, *jev.Question) int) *Generator {
	var canned map[uint64]jev.Answer
	if p.Canned {
		canned = map[uint64]jev.Answer{}
	}
	return &Generator{
		key: key, truth: truth, baseRates: p.BaseRates, tops: map[topsKey]*tops{}, canned: canned,
		accuracy:    cmp.Or(float64(p.Answers.Accuracy), defaultAccuracy),
		temperature: cmp.Or(p.Answers.Temperature, 1),
	}
}

// Answer answers each of r's questions.
func (g *Generator) Answer(r *jev.Request) []jev.Answer {
	answers := make([]jev.Answer, len(r.Questions))
	if g.canned != nil {
		for i, q := range r.Questions {
			answers[i] = g.cannedAnswer(q.Question)
		}
		return answers
	}
	key := g.key.For(r.State.Canonical)
	for i, q := range r.Questions {
		label := jev.NoLabel
		if g.truth != nil {
			label = g.truth(r.State, q.Question)
		}
		answers[i] = g.answer(key.With(q.Digest), q.Question, label)
	}
	return answers
}

func (g *Generator) cannedAnswer(q *jev.Question) jev.Answer {
	const mostKept = 1000
	answer, ok := g.canned[q.Digest]
	if !ok {
		answer = g.answer(g.key.With(q.Digest), q, jev.NoLabel)
	}
	if !ok && len(g.canned) < mostKept {
		g.canned[q.Digest] = answer
	}
	return answer
}

// The draws that make an answer.
const (
	drawLabel = iota
	drawRight
	drawTop
	drawRest
	drawSlot
	drawOrder
)

func (g *Generator) answer(k luck.Key, q *jev.Question, label int) jev.Answer {
	n := len(q.Options)
	if label < 0 || label >= n {
		label = k.With(drawLabel).Below(n)
	}
	var few [16]int
	shares := append(few[:0], make([]int, n)...)
	tops, chance := g.odds(q, label)
	right := k.With(drawRight).Uniform() < chance
	shares[0] = tops.draw(k.With(drawTop), right)
	dealRest(k.With(drawRest), shares)
	slot := 0
	if !right {
		slot = slotOfMiss(k.With(drawSlot), shares)
	}
	arrange(k.With(drawOrder), shares, slot, label)
	if g.temperature != 1 {
		temper(shares, g.temperature)
	}
	return answerOf(q.Type, shares)
}

// odds returns the top probabilities for q, and the chance of being right when this is the label.
func (g *Generator) odds(q *jev.Question, label int) (t *tops, right float64) {
	prior, known := g.baseRates[q.Digest]
	if q.Type != jev.Boolean || !known {
		t = g.topsFor(len(q.Options), g.accuracy)
		return t, t.accuracy
	}
	if label == 0 {
		prior = 1 - prior
	}
	// Rounded up, so that few tables are made.
	t = g.topsFor(2, max(g.accuracy, math.Ceil(max(prior, 1-prior)*1000)/1000))
	if prior <= 0 {
		return t, t.accuracy
	}
	// The label's share of the picks must make its mean probability equal its prior.
	picked := (prior - (1 - t.accuracy)) / (2*t.accuracy - 1)
	return t, picked * t.accuracy / prior
}

func (g *Generator) topsFor(options int, accuracy float64) *tops {
	key := topsKey{options, accuracy}
	t := g.tops[key]
	if t == nil {
		t = newTops(options, accuracy)
		g.tops[key] = t
	}
	return t
}

// dealRest deals what the top share, shares[0], leaves of 100, keeping every other below it.
// It deals fairly evenly, since zeros and crumbs that round to zero would hide a high temperature.
func dealRest(k luck.Key, shares []int) {
	left, most := 100-shares[0], shares[0]-1
	for i := 1; left > 0; i++ {
		later := len(shares) - 1 - i
		share := int(math.Round(float64(left) / float64(later+1) * (0.5 + k.With(uint64(i)).Uniform())))
		shares[i] = min(max(share, 1, left-most*later), left, most)
		left -= shares[i]
	}
}

// slotOfMiss picks a share other than the top one, in proportion to its size.
func slotOfMiss(k luck.Key, shares []int) int {
	slot := 0
	for point := shares[0] + k.Below(100-shares[0]); point >= shares[slot]; slot++ {
		point -= shares[slot]
	}
	return slot
}

// arrange moves the share in slot to the label, and the others to options at random.
func arrange(k luck.Key, shares []int, slot, label int) {
	last := len(shares) - 1
	shares[slot], shares[last] = shares[last], shares[slot]
	for i := last - 1; i > 0; i-- {
		j := k.With(uint64(i)).Below(i + 1)
		shares[i], shares[j] = shares[j], shares[i]
	}
	shares[label], shares[last] = shares[last], shares[label]
}

// temper raises the shares to a power and rounds them to hundredths again, by largest remainder.
func temper(shares []int, power float64) {
	top := float64(slices.Max(shares))
	exact, sum := make([]float64, len(shares)), 0.0
	for i, share := range shares {
		exact[i] = math.Pow(float64(share)/top, power)
		sum += exact[i]
	}
	left := 100
	for i := range shares {
		whole, remainder := math.Modf(exact[i] / sum * 100)
		shares[i], exact[i] = int(whole), remainder
		left -= shares[i]
	}
	for ; left > 0; left-- {
		i := slices.Index(exact, slices.Max(exact))
		shares[i]++
		exact[i] = -1
	}
}

func answerOf(t jev.Type, shares []int) jev.Answer {
	if t == jev.Boolean {
		return wire.BooleanAnswer(float64(shares[1]) / 100)
	}
	probabilities := make([]float64, len(shares))
	for i, share := range shares {
		probabilities[i] = float64(share) / 100
	}
	a := wire.SpreadAnswer(t, probabilities)
	a.Value, a.Confidence = float64(hundredths(a.Value))/100, float64(hundredths(a.Confidence))/100
	return a
}

// Perturb moves a normal draw of this size between the answer's pick and its runner-up.
func Perturb(k luck.Key, t jev.Type, a jev.Answer, size profile.Share) jev.Answer {
	probabilities := a.Probabilities
	if t == jev.Boolean {
		probabilities = []float64{1 - a.Value, a.Value}
	}
	if a.Invalid != "" || len(probabilities) < 2 {
		return a
	}
	shares, runnerUp := make([]int, len(probabilities)), (a.Pick+1)%len(probabilities)
	for i, p := range probabilities {
		shares[i] = hundredths(p)
		if i != a.Pick && p > probabilities[runnerUp] {
			runnerUp = i
		}
	}
	// Rounding at random keeps a size below half a hundredth from vanishing.
	moved := int(math.Floor(100*float64(size)*k.Normal() + k.With(1).Uniform()))
	moved = min(max(moved, -shares[runnerUp]), shares[a.Pick])
	shares[a.Pick] -= moved
	shares[runnerUp] += moved
	return answerOf(t, shares)
}

func hundredths(x float64) int { return int(math.Round(100 * x)) }
