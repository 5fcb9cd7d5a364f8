// Package jevtest reads questions for tests.
package jevtest

import (
	"github.com/go-faster/jx"

	"github.com/jevprobe/probe/jev"
)

// ParseQuestions reads an object that maps ids to questions, keeping their order.
func ParseQuestions(data []byte) (questions jev.Questions, err error) {
	err = jx.DecodeBytes(data).Obj(func(d *jx.Decoder, id string) error {
		text, _ := d.Raw() // what is not JSON is no question either
		q, err := jev.ParseQuestion(text)
		questions = append(questions, jev.Named{ID: id, Question: q})
		return err
	})
	return questions, err
}
