package scenarios

import (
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

func (g *Gate) names() (kind, id, title string) { return "gate", g.ID, g.Title }

func (g *Gate) compile(c *compiler, n *node) behaviour {
	b := &gate{
		query: c.forkQuery(n, g.Ask, g.AlsoAsk, g.State, g.Model),
		min:   math.Inf(-1), max: math.Inf(1), margin: g.Margin, minConfidence: g.MinConfidence,
	}
	if g.Ask == nil {
		return b
	}
	gauge, err := policy.NewGauge(g.Ask, g.Label)
	c.check(n, err, "pass", "label")
	b.gauge = gauge
	if g.Min != nil {
		b.min = *g.Min
		c.check(n, gauge.Check("min", b.min), "pass", "min")
	}
	if g.Max != nil {
		b.max = *g.Max
		c.check(n, gauge.Check("max", b.max), "pass", "max")
	}
	c.check(n, gauge.Check("margin", g.Margin), "unsure", "margin")
	switch {
	case g.Min == nil && g.Max == nil:
		c.fail(n, in("pass"), "pass needs a min or a max")
	case !(b.min <= b.max):
		c.fail(n, in("pass"), "min (%v) is above max (%v)", b.min, b.max)
	}
	c.fraction(n, g.MinConfidence, "unsure", "minConfidence")
	b.then = c.child(n, "then", g.Then, "then")
	b.otherwise = c.optional(n, "otherwise", g.Otherwise, "otherwise")
	b.unsure = c.optional(n, "unsure", g.Unsure, "unsure")
	return b
}

type gate struct {
	plain
	query                           *query
	gauge                           policy.Gauge
	min, max, margin, minConfidence float64
	then, otherwise, unsure         *node
}

func (g *gate) start(f *frame) { f.ask(g.query) }

func (g *gate) answered(f *frame, r *dispatch.Result) {
	x, confidence := g.gauge.Read(&r.Answers[0]), value.Round(r.Answers[0].Confidence)
	distance := value.Round(min(math.Abs(x-g.min), math.Abs(x-g.max)))
	next := g.otherwise
	switch {
	case g.unsure != nil && (distance < g.margin || confidence < g.minConfidence):
		next = g.unsure
	case g.min <= x && x <= g.max:
		next = g.then
	}
	f.taken = "halt"
	if next != nil {
		f.taken = next.Edge
	}
	if f.span != nil {
		v := &ending.Fork{Taken: f.taken, Metric: g.gauge.Metric, Value: x, Confidence: confidence}
		for _, child := range f.node.children {
			v.Edges = append(v.Edges, ending.Edge{Name: child.Edge, Value: &v.Value})
		}
		f.span.Fork = v
	}
	if next == nil {
		f.it.end(f, record.Halted, "", "")
	} else {
		f.enter(next, f.input)
	}
}
