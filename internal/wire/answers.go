package wire

import (
	"slices"

	"github.com/jevprobe/probe/jev"
)

// ParseAnswers reads an object of answers by question id, in the shape that
// TypeSafe's wires, jevchain and huncho give them. It returns one for each
// question: an answer that is missing or does not fit is Invalid.
func ParseAnswers(questions jev.Questions, data []byte) ([]jev.Answer, error) {
	return new(answerReader).read(TypeSafe, questions, data, nil, TypeSafe.rounding)
}

// An answerReader matches a reply's answers to the questions that were asked.
type answerReader struct {
	walker jsonWalker
	given  givenAnswer
	// places maps ids to questions. It is filled when answers come in an order of their own.
	places map[string]int
	// unstated lists the answers that came without a confidence.
	unstated []bool
}

const noAnswer = "the reply has no answer to it"

// read returns an answer for each question. Confidences is the object of
// confidences by id that the Vercel AI Gateway keeps apart from the answers.
func (r *answerReader) read(
	w *Wire, questions jev.Questions, data, confidences []byte, off rounding,
) ([]jev.Answer, error) {
	answers, options := make([]jev.Answer, len(questions)), 0
	for i, q := range questions {
		answers[i].Invalid = noAnswer
		if q.Type != jev.Boolean {
			options += len(q.Options)
		}
	}
	r.given.room = make([]float64, options)
	clear(r.places)
	r.unstated = slices.Grow(r.unstated[:0], len(questions))[:len(questions)]
	clear(r.unstated)

	r.walk(data, questions, func(i int) {
		q := questions[i].Question
		r.given.read(&r.walker, w, q)
		answers[i] = r.given.check(w, q, off) // of two, the last counts, as in JavaScript
		r.unstated[i] = q.Type != jev.Boolean && !isProbability(r.given.confidence)
	})
	if r.walker.err != nil {
		return nil, r.walker.err
	}
	if len(confidences) > 0 && slices.Contains(r.unstated, true) {
		r.walk(confidences, questions, func(i int) {
			c := r.walker.number()
			if r.unstated[i] && answers[i].Invalid == "" && isProbability(c) {
				answers[i].Confidence = c
			}
		})
	}
	return answers, nil
}

// walk calls readValue for each member of an object that is named by a question's id.
func (r *answerReader) walk(object []byte, questions jev.Questions, readValue func(i int)) {
	r.walker.reset(object)
	next := 0
	for id := range r.walker.members {
		i := r.place(questions, id, next)
		if i >= 0 {
			readValue(i)
			next = i + 1
		} else {
			r.walker.skip()
		}
	}
}

func (r *answerReader) place(questions jev.Questions, id []byte, likely int) int {
	if likely < len(questions) && questions[likely].ID == string(id) {
		return likely
	}
	if len(r.places) == 0 {
		if r.places == nil {
			r.places = make(map[string]int, len(questions))
		}
		for i, q := range questions {
			r.places[q.ID] = i
		}
	}
	if i, ok := r.places[string(id)]; ok {
		return i
	}
	return -1
}
