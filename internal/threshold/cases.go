// Package threshold says from where a question's answers can be acted on, for a run and for a journal alike.
//
// A threshold is a whole number of hundredths of what a scenario compares: a boolean's probability
// of true, with one threshold on each side, or else the API's confidence.
package threshold

import (
	"math"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
)

// The sides. Only a boolean has the second.
const (
	atLeast = iota
	atMost
)

// Cases holds one labelled answer for each distinct case of a question, in fixed memory.
type Cases struct {
	Question string
	Type     jev.Type
	Options  []string
	Answered float64 // the share of the calls that gave an answer; the rest are not automated
	MadeUp   bool    // the answers are the mock's
	Derived  bool    // some confidences were not recorded, and come from the probabilities

	count    int64
	sides    [2]stats.Levels
	labelled []int64 // by option
	mistakes map[mistake]int64
}

// Add takes a case, by its answer's probability of true or confidence.
func (c *Cases) Add(quantity float64, label int, wrong bool) {
	c.Skip(label)
	if c.Type != jev.Boolean {
		quantity = math.Round(quantity*1e12) / 1e12 // as a scenario does before it compares
	}
	hundredths := int(math.Round(quantity * 100))
	nearest := float64(hundredths) / 100
	switch {
	case c.sideOf(quantity) == atLeast && nearest > quantity:
		hundredths--
	case c.sideOf(quantity) == atMost && nearest < quantity:
		hundredths++
	}
	side, level := c.place(float64(hundredths) / 100)
	if side != c.sideOf(quantity) { // no threshold takes 0.495 and leaves 0.5, which says true
		return
	}
	c.sides[side].Add(level, wrong)
	if wrong {
		c.mistakes[mistake{label, side, level}]++
	}
}

// Skip takes a case whose answer has nothing to compare, and so is never acted on.
func (c *Cases) Skip(label int) {
	if c.count == 0 {
		c.labelled, c.mistakes = make([]int64, len(c.Options)), map[mistake]int64{}
	}
	c.count++
	c.labelled[label]++
}

func (c *Cases) sideOf(quantity float64) int {
	if c.Type == jev.Boolean && quantity < 0.5 {
		return atMost
	}
	return atLeast
}

// place finds a threshold among the levels, which rise with how sure an answer is.
func (c *Cases) place(threshold float64) (side, level int) {
	side, level = c.sideOf(threshold), int(math.Round(threshold*100))
	if side == atMost {
		level = 100 - level
	}
	return side, level
}

// thresholdAt undoes place.
func thresholdAt(side, level int) float64 {
	if side == atMost {
		level = 100 - level
	}
	return float64(level) / 100
}

func (c *Cases) used() []stats.Levels {
	if c.Type == jev.Boolean {
		return c.sides[:]
	}
	return c.sides[:1]
}

// risk is each side's share of the one chance in 20 that a promise is broken.
func (c *Cases) risk() float64 { return 0.05 / float64(len(c.used())) }

// coverage is the share of all calls that so many of the cases stand for.
func (c *Cases) coverage(acted int64) figure.Estimate {
	return figure.Of(stats.Proportion(float64(acted), float64(c.count)/c.Answered))
}

// A Point is what comes of acting on one side of a threshold.
type Point struct {
	Threshold float64
	Coverage  figure.Estimate
	Error     figure.Estimate // its bounds are those by which a threshold is chosen
}

// At measures a threshold, which is a whole number of hundredths. Under 0.5, a boolean's is on its false side.
func (c *Cases) At(threshold float64) Point {
	side, level := c.place(threshold)
	kept := c.sides[side].From(level)
	return Point{threshold, c.coverage(kept.Cases), figure.Of(kept.Bounds(c.risk()))}
}

// Curves measures every threshold that has cases, strictest first. A boolean's second curve is its false side.
func (c *Cases) Curves() [][]Point {
	curves := make([][]Point, len(c.used()))
	for side := range curves {
		for level := range c.sides[side].Descending() {
			curves[side] = append(curves[side], c.At(thresholdAt(side, level)))
		}
	}
	return curves
}
