package export

import (
	"bufio"
	"math"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// An answer is a row of the answers format. Its question is zero when a tree built at decide time asked it.
type answer struct {
	record.Answer
	call     *call
	question record.Question
}

var answerColumns = []column[*answer]{
	{"call", func(a *answer) string { return whole(a.call.ID) }},
	{"iteration", func(a *answer) string { return whole(a.call.Iteration) }},
	{"node", func(a *answer) string { return text(a.call.Node) }},
	{"case", func(a *answer) string { return text(a.call.Case) }},
	{"question", func(a *answer) string { return text(a.Question) }},
	{"type", func(a *answer) string { return string(a.question.Type) }},
	{"answer", func(a *answer) string { return a.option(a.Pick) }},
	{"probability", func(a *answer) string { return a.probability(a.Pick) }},
	{"label", func(a *answer) string { return a.option(a.Label) }},
	{"label_probability", func(a *answer) string { return a.probability(a.Label) }},
	{"correct", func(a *answer) string {
		if a.Label == jev.NoLabel {
			return ""
		}
		return strconv.FormatBool(a.Pick == a.Label)
	}},
	{"value", func(a *answer) string {
		if a.question.Type == jev.Choice {
			return ""
		}
		return number(a.Value)
	}},
	{"probabilities", func(a *answer) string {
		all := make([]string, len(a.Probabilities))
		for i := range all {
			all[i] = a.probability(i)
		}
		return strings.Join(all, "|")
	}},
	{"attempts", func(a *answer) string { return whole(a.call.Attempts) }},
	{"model", func(a *answer) string { return text(a.call.model) }},
	{"warmup", func(a *answer) string { return strconv.FormatBool(a.call.warmup) }},
}

func (a *answer) option(i int) string {
	switch {
	case i < 0:
		return ""
	case i < len(a.question.Options):
		return text(a.question.Options[i])
	}
	return whole(i)
}

func (a *answer) probability(i int) string {
	if i < 0 || i >= len(a.Probabilities) {
		return ""
	}
	return number(a.Probabilities[i])
}

type answersWriter struct {
	*table[*answer]
	questions map[string]record.Question
}

func newAnswersWriter(w *bufio.Writer, run *record.Run) writer {
	questions := map[string]record.Question{}
	for _, q := range run.Scenario.Questions {
		questions[q.Key] = q
	}
	return answersWriter{newTable(w, answerColumns), questions}
}

func (w answersWriter) add(c *call) {
	for _, recorded := range c.Answers {
		a := answer{Answer: recorded, call: c, question: w.questions[recorded.Question]}
		if len(a.Probabilities) == 0 && a.question.Type != jev.Choice && a.question.Type != jev.Score {
			// Rounded, so that 1 - 0.9 is 0.1.
			a.Probabilities = []float64{math.Round((1-a.Value)*1e12) / 1e12, a.Value}
		}
		w.table.add(&a)
	}
}
