package jev

import (
	"errors"
	"fmt"

	"github.com/goccy/go-json/jsontext"
)

// Named is a question under the id by which its answer comes back.
type Named struct {
	ID string
	*Question
}

// Questions are the questions of a call or a request, in order, with distinct ids.
type Questions []Named

// A QuestionError is a fault in one of several questions.
type QuestionError struct {
	ID  string
	Err error
}

func (e *QuestionError) Error() string { return fmt.Sprintf("question %q: %v", e.ID, e.Err) }
func (e *QuestionError) Unwrap() error { return e.Err }

// ParseQuestions reads an object that maps ids to questions, keeping their order.
func ParseQuestions(data []byte) (Questions, error) {
	if jsontext.Value(data).Kind() != '{' {
		return nil, errors.New("questions are an object that maps each id to a question")
	}
	members, err := membersOf(data)
	if err != nil {
		return nil, err
	}
	questions := make(Questions, len(members))
	for i, m := range members {
		q, err := ParseQuestion(m.value)
		if err != nil {
			return nil, &QuestionError{ID: m.name, Err: err}
		}
		questions[i] = Named{ID: m.name, Question: q}
	}
	return questions, nil
}

// AppendJSON appends the questions as an object, with boolean as the name of that type.
func (qs Questions) AppendJSON(dst []byte, boolean string) []byte {
	dst = append(dst, '{')
	for i, q := range qs {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = q.AppendJSON(append(appendQuoted(dst, q.ID), ':'), boolean)
	}
	return append(dst, '}')
}
