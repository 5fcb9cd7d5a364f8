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
	misfit            string    // what is wrong with the form of the probabilities
	room              []float64 // for the probabilities of all the reply's answers, which keep them
}

func (g *givenAnswer) read(in *jsonWalker, w *Wire, q *jev.Question) {
	*g = givenAnswer{kind: g.kind[:0], choice: g.choice[:0], room: g.room}
	g.value, g.confidence = math.NaN(), math.NaN()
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
	g.probabilities, g.misfit = nil, ""
	if !in.at(jx.Object) {
		g.misfit = "its probabilities are not an object"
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
		if i < 0 {
			g.misfit = fmt.Sprintf("it gives a probability to %.100q, which was not offered", string(name))
			in.skip()
		} else {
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

// A rounding is the most by which a reply's numbers can be off.
type rounding struct{ probability, score float64 }

// toHundredths is how the service rounds, though it says so only to the AI SDK.
var toHundredths = rounding{0.005, 0.005}

// floatError is what the AI SDK allows beside the rounding.
const floatError = 1e-6

// check returns the answer, or why it is invalid. It takes what the AI SDK takes, but for probabilities that are all 0.
func (g *givenAnswer) check(w *Wire, q *jev.Question, off rounding) jev.Answer {
	top := float64(len(q.Options) - 1)
	switch {
	case string(g.kind) == "refusal":
		return jev.Answer{Invalid: "the model refused to answer it", Refused: true}
	case string(g.kind) != w.typeName(q.Type):
		return invalidAnswer("its type is %.100q, not %q", string(g.kind), w.typeName(q.Type))
	case q.Type == jev.Choice:
		return g.checkChoice(q, off)
	case math.IsNaN(g.value):
		return invalidAnswer("it has no number in %q", w.valueField(q.Type))
	case g.value < 0 || g.value > top:
		name := "score"
		if q.Type == jev.Boolean {
			name = "probability"
		}
		return invalidAnswer("its %s is %v, outside 0 to %v", name, g.value, top)
	case q.Type == jev.Boolean:
		return BooleanAnswer(g.value)
	}
	return g.checkScore(q, off)
}

func (g *givenAnswer) checkChoice(q *jev.Question, off rounding) jev.Answer {
	a := g.checkSpread(q, off)
	pick := optionAt(q, g.choice, a.Pick)
	switch {
	case a.Invalid != "":
		return a
	case !g.hasChoice:
		return invalidAnswer("it has no choice")
	case pick < 0:
		return invalidAnswer("its choice is %.100q, which was not offered", string(g.choice))
	}
	p := a.Probabilities
	if p != nil && p[a.Pick] > p[pick]+floatError+2*off.probability {
		return invalidAnswer("it chose %.100q at %v, beside %.100q at %v",
			q.Key(pick), p[pick], q.Key(a.Pick), p[a.Pick])
	}
	a.Pick = pick
	return a
}

func (g *givenAnswer) checkScore(q *jev.Question, off rounding) jev.Answer {
	a := g.checkSpread(q, off)
	n := float64(len(q.Options))
	switch {
	case a.Invalid != "":
		return a
	case a.Probabilities == nil:
		a.Pick = int(math.Round(g.value))
	case math.Abs(a.Value-g.value) > floatError+off.probability*n*(n-1)/2+off.score:
		return invalidAnswer("its score is %v, but its probabilities come to %.4g", g.value, a.Value)
	}
	a.Value = g.value
	return a
}

// checkSpread returns the answer as far as its probabilities and its confidence tell it.
func (g *givenAnswer) checkSpread(q *jev.Question, off rounding) (a jev.Answer) {
	if g.misfit != "" {
		return jev.Answer{Invalid: g.misfit}
	}
	var sum float64
	for i, p := range g.probabilities {
		if math.IsNaN(p) {
			return invalidAnswer("it has no probability for %.100q", q.Key(i))
		}
		if !isProbability(p) {
			return invalidAnswer("its probability for %.100q is %v, outside 0 to 1", q.Key(i), p)
		}
		sum += p
	}
	if g.probabilities != nil {
		if sum == 0 || math.Abs(sum-1) > floatError+float64(len(q.Options))*off.probability {
			return invalidAnswer("its probabilities add up to %.4g, not 1", sum)
		}
		a = SpreadAnswer(q.Type, g.probabilities)
	}
	if isProbability(g.confidence) {
		a.Confidence = g.confidence
	}
	return a
}

func isProbability(p float64) bool { return p >= 0 && p <= 1 }

// invalidAnswer is an answer that cannot be used, for the reason given.
func invalidAnswer(format string, args ...any) jev.Answer {
	return jev.Answer{Invalid: fmt.Sprintf(format, args...)}
}
