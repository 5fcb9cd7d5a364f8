package jev

import (
	"fmt"
	"math"

	"github.com/go-faster/jx"
)

// A givenAnswer is an answer as the server wrote it. A number that is absent is NaN.
type givenAnswer struct {
	kind, choice      []byte
	hasChoice         bool
	value, confidence float64
	probabilities     []float64 // nil when absent
	strayOption       string    // what is wrong with the names of the probabilities
	room              []float64 // for the probabilities of all the reply's answers, which keep them
}

// valueField is the member that holds a boolean's or a score's number.
func valueField(w *Wire, t Type) string {
	switch {
	case t == Score:
		return "score"
	case w.TypeSafe:
		return "noul"
	}
	return "probability"
}

func (g *givenAnswer) read(in *jsonWalker, w *Wire, q *Question) {
	*g = givenAnswer{kind: g.kind[:0], choice: g.choice[:0], room: g.room, value: math.NaN(), confidence: math.NaN()}
	field := valueField(w, q.Type)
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

func (g *givenAnswer) readProbabilities(in *jsonWalker, q *Question) {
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
		var offered bool
		switch i, offered = q.find(name, i+1); {
		case !offered:
			g.strayOption = fmt.Sprintf("it gives a probability to %.100q, which was not offered", string(name))
			in.skip()
		case !math.IsNaN(g.probabilities[i]):
			g.strayOption = fmt.Sprintf("it gives %.100q two probabilities", string(name))
			in.skip()
		default:
			g.probabilities[i] = in.number()
		}
	}
}

// check returns the answer, or why it is invalid. Nothing that is missing gets a default.
func (g *givenAnswer) check(w *Wire, q *Question) Answer {
	if want := w.typeName(q.Type); string(g.kind) != want {
		return InvalidAnswer("its type is %.100q, not %q", string(g.kind), want)
	}
	if q.Type != Choice && math.IsNaN(g.value) {
		return InvalidAnswer("it has no number in %q", valueField(w, q.Type))
	}
	if q.Type == Boolean {
		if !isProbability(g.value) {
			return InvalidAnswer("its probability is %v, outside 0 to 1", g.value)
		}
		return BooleanAnswer(g.value)
	}
	if fault := g.spreadFault(q); fault != "" {
		return Answer{Invalid: fault}
	}
	a := SpreadAnswer(q.Type, g.probabilities)
	switch pick, offered := q.find(g.choice, a.Pick); {
	case q.Type == Score && (g.value < 0 || g.value > float64(len(q.Options)-1)):
		return InvalidAnswer("its score is %v, outside 0 to %d", g.value, len(q.Options)-1)
	case q.Type == Score:
		a.Value = g.value
	case !g.hasChoice:
		return InvalidAnswer("it has no choice")
	case !offered:
		return InvalidAnswer("its choice is %.100q, which was not offered", string(g.choice))
	default:
		a.Pick = pick
	}
	return withConfidence(a, g.confidence)
}

func (g *givenAnswer) spreadFault(q *Question) string {
	if g.probabilities == nil {
		return "it has no probabilities"
	}
	if g.strayOption != "" {
		return g.strayOption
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
	if tolerance := min(0.005*float64(len(q.Options))+0.001, 0.1); math.Abs(sum-1) > tolerance+floatError {
		return fmt.Sprintf("its probabilities add up to %.4g, not 1", sum)
	}
	return ""
}

// withConfidence puts the service's own confidence, if it gave one, in place of the derived one.
func withConfidence(a Answer, confidence float64) Answer {
	switch {
	case math.IsNaN(confidence):
	case !isProbability(confidence):
		return InvalidAnswer("its confidence is %v, outside 0 to 1", confidence)
	default:
		a.Confidence = confidence
	}
	return a
}

func isProbability(p float64) bool { return p >= 0 && p <= 1 }
