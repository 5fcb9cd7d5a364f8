package scenarios

import (
	"cmp"
	"math"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// A Gate asks one question, and runs Then if the answer's value is from Min to Max.
// The value is a boolean's probability, a score, or the probability of Label.
type Gate struct {
	ID, Title string
	Ask       *jev.Question
	AlsoAsk   jev.Questions // in the same call
	State     Code
	Model     string
	Min, Max  *float64 // at least one
	Label     string   // an option; a choice needs one
	Then      Node
	Otherwise Node // without it, a value that does not pass halts the iteration
	// Unsure, if set, runs in place of both when the value is less than Margin
	// from a bound, or the confidence is less than MinConfidence.
	Unsure                Node
	Margin, MinConfidence float64
}

func (g *Gate) compile(c *compiler, n *node) {
	n.name("gate", g.ID, g.Title)
	c.forkQuery(n, g.Ask, g.AlsoAsk, g.State, g.Model)
	if g.Ask == nil {
		return
	}
	gauge, err := policy.NewGauge(g.Ask, g.Label)
	c.check(n, err, "pass", "label")
	c.check(n, gauge.Check("min", *cmp.Or(g.Min, new(0.0))), "pass", "min")
	c.check(n, gauge.Check("max", *cmp.Or(g.Max, new(0.0))), "pass", "max")
	c.check(n, gauge.Check("margin", g.Margin), "unsure", "margin")
	least, most := *cmp.Or(g.Min, new(math.Inf(-1))), *cmp.Or(g.Max, new(math.Inf(1)))
	switch {
	case g.Min == nil && g.Max == nil:
		c.fail(n, in("pass"), "pass needs a min or a max")
	case least > most:
		c.fail(n, in("pass"), "min (%v) is above max (%v)", least, most)
	}
	within(c, n, g.MinConfidence, 0, 1, "unsure", "minConfidence")
	c.child(n, "then", g.Then, "then")
	otherwise := c.optional(n, "otherwise", g.Otherwise, "otherwise")
	unsure := c.optional(n, "unsure", g.Unsure, "unsure")
	margin, minConfidence := g.Margin, g.MinConfidence
	n.answered = func(f *frame, r *dispatch.Result) {
		x, confidence := gauge.Read(&r.Answers[0]), value.Round(r.Answers[0].Confidence)
		distance := value.Round(min(math.Abs(x-least), math.Abs(x-most)))
		edge := "halt"
		switch {
		case unsure != nil && (distance < margin || confidence < minConfidence):
			edge = "unsure"
		case least <= x && x <= most:
			edge = "then"
		case otherwise != nil:
			edge = "otherwise"
		}
		fork := f.take(edge, gauge.Metric, x, confidence)
		if fork != nil {
			for _, child := range n.children {
				fork.Edges = append(fork.Edges, ending.Edge{Name: child.Edge, Value: &fork.Value})
			}
		}
		if edge == "halt" {
			f.it.end(f, record.Halted, "", "")
		} else {
			f.enter(n.branch(edge), f.input)
		}
	}
}
