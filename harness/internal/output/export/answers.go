package export

import (
	"bufio"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

func writeAnswers(w *bufio.Writer, calls iter.Seq[*call]) ([]string, error) {
	add := newTable(w, answerRow(&call{}, record.Answer{}, record.Question{}))
	questions := map[string]record.Question{}
	for c := range calls {
		if len(questions) == 0 {
			for _, q := range c.run.Scenario.Questions {
				questions[q.Key] = q
			}
		}
		for _, a := range c.Answers {
			add(answerRow(c, a, questions[a.Question]))
		}
	}
	return nil, nil
}

// answerRow has a zero question when a tree built at decide time asked it.
func answerRow(c *call, a record.Answer, q record.Question) []cell {
	if len(a.Probabilities) == 0 && q.Type != jev.Choice && q.Type != jev.Score {
		// Rounded, so that 1 - 0.9 is 0.1.
		a.Probabilities = []float64{math.Round((1-a.Value)*1e12) / 1e12, a.Value}
	}
	probabilities := slice.Map(a.Probabilities, number)
	option := func(i int) string { return text(at(q.Options, i, unless(i < 0, whole(i)))) }
	return []cell{
		{"call", whole(c.ID)},
		{"iteration", whole(c.Iteration)},
		{"node", text(c.Node)},
		{"case", text(c.Case)},
		{"question", text(a.Question)},
		{"type", string(q.Type)},
		{"answer", option(a.Pick)},
		{"probability", at(probabilities, a.Pick, "")},
		{"label", option(a.Label)},
		{"label_probability", at(probabilities, a.Label, "")},
		{"correct", unless(a.Label == jev.NoLabel, strconv.FormatBool(a.Pick == a.Label))},
		{"value", unless(q.Type == jev.Choice, number(a.Value))},
		{"probabilities", strings.Join(probabilities, "|")},
		{"attempts", whole(c.Attempts)},
		{"model", text(c.model)},
		{"warmup", strconv.FormatBool(c.warmup)},
	}
}

func at(list []string, i int, otherwise string) string {
	if i < 0 || i >= len(list) {
		return otherwise
	}
	return list[i]
}
