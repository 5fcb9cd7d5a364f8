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
			return nil, fmt.Errorf("question %q: %w", m.name, err)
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
		dst = q.appendJSON(append(appendQuoted(dst, q.ID), ':'), boolean)
	}
	return append(dst, '}')
}
