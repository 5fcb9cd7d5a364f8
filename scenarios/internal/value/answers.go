package value

import (
	"math"

	"github.com/jevprobe/probe/jev"
)

// Answers is the object of a call's answers by question id, in the shape that
// jevchain and huncho give them.
type Answers struct {
	Questions jev.Questions
	Answers   []jev.Answer
}

// Blank returns answers that have every member that real ones will.
func Blank(questions jev.Questions) *Answers {
	a := &Answers{Questions: questions, Answers: make([]jev.Answer, len(questions))}
	for i, q := range questions {
		a.Answers[i].Probabilities = make([]float64, len(q.Options))
	}
	return a
}

// Expand implements Lazy.
func (a *Answers) Expand() any {
	o := &Object{Keys: make([]string, len(a.Questions)), Values: make([]any, len(a.Questions))}
	for i, q := range a.Questions {
		o.Keys[i], o.Values[i] = q.ID, &answer{q.Question, &a.Answers[i]}
	}
	return o
}

// Member implements Indexed.
func (a *Answers) Member(id string) (any, bool) {
	if found, ok := a.find(id); ok {
		return &found, true
	}
	return nil, false
}

// field is a member of an answer, or nil. It spares the allocation of the answer between.
func (a *Answers) field(id, name string) (v any) {
	if found, ok := a.find(id); ok {
		v, _ = found.Member(name)
	}
	return v
}

func (a *Answers) find(id string) (answer, bool) {
	for i, q := range a.Questions {
		if q.ID == id {
			return answer{q.Question, &a.Answers[i]}, true
		}
	}
	return answer{}, false
}

type answer struct {
	question *jev.Question
	*jev.Answer
}

var answerKeys = map[jev.Type][]string{
	jev.Boolean: {"type", "noul"},
	jev.Choice:  {"type", "choice", "probabilities", "confidence"},
	jev.Score:   {"type", "score", "probabilities", "legend", "confidence"},
}

func (a *answer) Expand() any {
	keys := answerKeys[a.question.Type]
	o := &Object{Keys: make([]string, 0, len(keys)), Values: make([]any, 0, len(keys))}
	for _, key := range keys {
		if v, ok := a.Member(key); ok {
			o.Keys, o.Values = append(o.Keys, key), append(o.Values, v)
		}
	}
	return o
}

// Member also knows a boolean's probability and confidence, which its JSON leaves out.
func (a *answer) Member(name string) (any, bool) {
	t := a.question.Type
	switch {
	case name == "type" && t == jev.Boolean:
		return "noul", true
	case name == "type":
		return string(t), true
	case name == "confidence":
		return Round(a.Confidence), true
	case t == jev.Boolean && (name == "noul" || name == "probability"), t == jev.Score && name == "score":
		return a.Value, true
	case t != jev.Boolean && name == "probabilities" && a.Probabilities != nil:
		return byOption(a.question, a.Probabilities), true
	case t == jev.Choice && name == "choice":
		return a.question.Options[a.Pick], true
	case t == jev.Score && name == "legend":
		return byOption(a.question, a.question.Options), true
	}
	return nil, false
}

func byOption[T any](q *jev.Question, values []T) *Object {
	o := &Object{Keys: make([]string, len(values)), Values: make([]any, len(values))}
	for i, v := range values {
		o.Keys[i], o.Values[i] = q.Key(i), v
	}
	return o
}

// Round keeps 12 decimals of a difference, so that 0.7 is 0.1 from 0.6 as a person would have it.
func Round(x float64) float64 { return math.Round(x*1e12) / 1e12 }
