package wire

import (
	"fmt"
	"math"

	"github.com/go-faster/jx"

	"github.com/jevprobe/probe/jev"
)

// A givenAnswer is an answer as the server wrote it. A number that is absent is NaN.
type givenAnswer struct {
	kind, choice      []byte
	hasChoice         bool
	value, confidence float64
	probabilities     []float64 // nil when absent
	misnamed          string    // what is wrong with the names of the probabilities
	room              []float64 // for the probabilities of all the reply's answers, which keep them
}

func (g *givenAnswer) read(in *jsonWalker, w *Wire, q *jev.Question) {
	*g = givenAnswer{kind: g.kind[:0], choice: g.choice[:0], room: g.room, value: math.NaN(), confidence: math.NaN()}
	field := w.valueField(q.Type)
	for name := range in.members {
		switch string(name) {
		case "type":
			g.kind = append(g.kind[:0], in.text()...)
		case "choice":
			text := in.text()
			g.choice, g.hasChoice = append(g.choice[:0], text...), text != nil
		case "confidence":
			g.confidence = in.number()
		case "probabilities":
			g.readProbabilities(in, q)
		case field:
			g.value = in.number()
		default:
			in.skip()
		}
	}
}

func (g *givenAnswer) readProbabilities(in *jsonWalker, q *jev.Question) {
	if !in.at(jx.Object) {
		return
	}
	n := len(q.Options)
	if len(g.room) < n { // an answer came twice, or a boolean has them
		g.room = make([]float64, n)
	}
	g.probabilities, g.room = g.room[:n:n], g.room[n:]
	for i := range g.probabilities {
		g.probabilities[i] = math.NaN()
	}
	i := -1
	for name := range in.members {
		i = optionAt(q, name, i+1)
		switch {
		case i < 0:
			g.misnamed = fmt.Sprintf("it gives a probability to %.100q, which was not offered", string(name))
			in.skip()
		case !math.IsNaN(g.probabilities[i]):
			g.misnamed = fmt.Sprintf("it gives %.100q two probabilities", string(name))
			in.skip()
		default:
			g.probabilities[i] = in.number()
		}
	}
}

// optionAt is the inverse of q.Key, or -1. It looks at the likely option first.
func optionAt(q *jev.Question, key []byte, likely int) int {
	if likely < len(q.Options) && q.Key(likely) == string(key) {
		return likely
	}
	i := q.Option(string(key))
	if i < 0 || q.Key(i) != string(key) { // a level's name is not its key
		return -1
	}
	return i
}

// check returns the answer, or why it is invalid. Nothing that is missing gets a default.
func (g *givenAnswer) check(w *Wire, q *jev.Question) jev.Answer {
	want := w.typeName(q.Type)
	if string(g.kind) != want {
		return invalidAnswer("its type is %.100q, not %q", string(g.kind), want)
	}
	if q.Type != jev.Choice && math.IsNaN(g.value) {
		return invalidAnswer("it has no number in %q", w.valueField(q.Type))
	}
	if q.Type == jev.Boolean {
		if !isProbability(g.value) {
			return invalidAnswer("its probability is %v, outside 0 to 1", g.value)
		}
		return BooleanAnswer(g.value)
	}
	fault := g.spreadFault(q)
	if fault != "" {
		return jev.Answer{Invalid: fault}
	}
	a := SpreadAnswer(q.Type, g.probabilities)
	pick := optionAt(q, g.choice, a.Pick)
	switch {
	case q.Type == jev.Score && (g.value < 0 || g.value > float64(len(q.Options)-1)):
		return invalidAnswer("its score is %v, outside 0 to %d", g.value, len(q.Options)-1)
	case q.Type == jev.Score:
		a.Value = g.value
	case !g.hasChoice:
		return invalidAnswer("it has no choice")
	case pick < 0:
		return invalidAnswer("its choice is %.100q, which was not offered", string(g.choice))
	default:
		a.Pick = pick
	}
	return withConfidence(a, g.confidence)
}

func (g *givenAnswer) spreadFault(q *jev.Question) string {
	if g.probabilities == nil {
		return "it has no probabilities"
	}
	if g.misnamed != "" {
		return g.misnamed
	}
	var sum float64
	for i, p := range g.probabilities {
		if math.IsNaN(p) {
			return fmt.Sprintf("it has no probability for %.100q", q.Key(i))
		}
		if !isProbability(p) {
			return fmt.Sprintf("its probability for %.100q is %v, outside 0 to 1", q.Key(i), p)
		}
		sum += p
	}
	// The service rounds each probability to a hundredth.
	const floatError = 1e-9
	tolerance := min(0.005*float64(len(q.Options))+0.001, 0.1)
	if math.Abs(sum-1) > tolerance+floatError {
		return fmt.Sprintf("its probabilities add up to %.4g, not 1", sum)
	}
	return ""
}

// withConfidence puts the service's own confidence, if it gave one, in place of the derived one.
func withConfidence(a jev.Answer, confidence float64) jev.Answer {
	switch {
	case math.IsNaN(confidence):
	case !isProbability(confidence):
		return invalidAnswer("its confidence is %v, outside 0 to 1", confidence)
	default:
		a.Confidence = confidence
	}
	return a
}

func isProbability(p float64) bool { return p >= 0 && p <= 1 }
