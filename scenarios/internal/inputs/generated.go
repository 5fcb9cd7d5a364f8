package inputs

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/jev"
)

// A generator makes the inputs of the built-in of its name, and their labels, by rule.
type generator struct {
	// state is input n. It is canonical JSON (no spaces, keys sorted),
	// and its only key "n" holds n, by which the mock finds the labels.
	state func(n int64) string
	// label is the right answer for input n to the built-in's question of that key. Nil for none.
	label func(n int64, key string) int
}

// generators are what a file's "generate" can name.
var generators = map[string]generator{
	"parity":   {numberState, numberLabel},
	"tribunal": {loanState, loanLabel},
	"support":  {ticketState, ticketLabel},
	"triage":   {triageState, triageLabel},
	"walk":     {state: foldersState},
}

// generated inputs have no end, unless states makes them cycle.
type generated struct {
	generator
	states int64
	// keys are of the built-in's own questions, by digest: a question that has been reworded has no label.
	keys map[uint64]string
}

// Generators names the built-ins that generate their inputs.
func Generators() []string { return slices.Sorted(maps.Keys(generators)) }

// Generate returns the inputs of the built-in of that name, which has the questions asked.
func Generate(name string, states int, asked jev.Questions) Source {
	g := &generated{generator: generators[name], states: int64(states), keys: map[uint64]string{}}
	if g.generator.label != nil {
		for _, q := range asked {
			g.keys[q.Digest] = q.ID
		}
	}
	return g
}

func (g *generated) At(n int64) Input {
	in := Input{number: n}
	if g.states > 0 {
		in.number = n % g.states
		in.StateNumber = int(in.number) + 1
	}
	in.JSON = g.state(in.number)
	in.State = jev.State{JSON: in.JSON, Canonical: in.JSON}
	return in
}

func (g *generated) Numbered(number int64) string { return g.At(number - 1).JSON }

func (g *generated) label(in *Input, _ string, q *jev.Question) int {
	if key, ok := g.keys[q.Digest]; ok {
		return g.generator.label(in.number, key)
	}
	return jev.NoLabel
}

func (g *generated) truth(state jev.State, q *jev.Question) int {
	_, rest, _ := strings.Cut(state.Canonical, `"n":`)
	n, err := strconv.ParseInt(rest[:max(0, strings.IndexAny(rest, ",}"))], 10, 64)
	if err != nil || n < 0 || g.state(n) != state.Canonical {
		return jev.NoLabel
	}
	return g.label(&Input{number: n}, "", q)
}

func (g *generated) MostTokens() (state, questions int) {
	for text := range g.Samples {
		state = max(state, jev.State{JSON: text}.Tokens())
	}
	return state, 0
}

func (g *generated) Samples(yield func(string) bool) {
	const count, large = 200, 1_000_000
	for n := range int64(count) {
		if !yield(g.state(large + n)) {
			return
		}
	}
}

func (g *generated) HasLabels() bool { return true }

func (g *generated) BaseRates() map[uint64]float64 {
	const sample = 20_000
	rates := map[uint64]float64{}
	for digest, key := range g.keys {
		var t tally
		for n := range min(sample, cmp.Or(g.states, sample)) {
			t = t.with(g.generator.label(n, key))
		}
		rates[digest] = t.baseRate()
	}
	return rates
}
