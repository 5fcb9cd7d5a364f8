package jev

import (
	"bytes"
	"errors"
	"unicode/utf8"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"

	"github.com/go-faster/jx"
)

// A RequestDecoder reads requests as a server does. It remembers the questions
// that it has parsed, in bounded memory. It is safe for concurrent use, and the zero value is ready.
type RequestDecoder struct {
	questions questionCache
}

// Decode reads a request's body, or says how the service would refuse it. On
// an AISDK wire the model is left for the caller to take from its header.
// The request keeps no reference to body.
func (d *RequestDecoder) Decode(w *Wire, body []byte) (*Request, *Refusal) {
	if !utf8.Valid(body) {
		return nil, invalid("the body is not UTF-8")
	}
	in := new(jsonWalker)
	in.reset(body)

	r := &Request{}
	if err := d.read(in, w, r); err != nil {
		return nil, refusalFor(err)
	}
	switch {
	case r.Model == "" && !w.AISDK:
		return nil, missing("model", body)
	case r.State.JSON == "":
		return nil, missing("state", body)
	case len(r.Questions) == 0:
		return nil, missing("questions", body)
	}
	return r, nil
}

func refusalFor(err error) *Refusal {
	if question, ok := errors.AsType[*QuestionError](err); ok {
		if criteria, ok := errors.AsType[*criteriaError](err); ok {
			return badCriteria(question.ID, criteria)
		}
	}
	return invalid("%v", err)
}

func (d *RequestDecoder) read(in *jsonWalker, w *Wire, r *Request) error {
	if !in.at(jx.Object) {
		return errors.New("the body is not a JSON object")
	}
	for name := range in.members {
		var err error
		switch {
		case string(name) == "questions":
			r.Questions, err = d.readQuestions(in, w)
		case string(name) == "state":
			r.State, err = stateOf(in.value())
		case string(name) == "stateParts" && w == WireB:
			r.State, err = stateOfParts(in.value())
		case string(name) == "model" && !w.AISDK:
			r.Model = w.Model
			if model := in.text(); string(model) != w.Model {
				r.Model = string(model)
			}
		case w == WireE:
			err = errors.New("unknown field")
		default:
			in.skip()
		}
		if err != nil && in.err == nil {
			return err
		}
	}
	switch {
	case in.err != nil:
		return errors.New("the body is not valid JSON")
	case !in.ended():
		return errors.New("there is more after the JSON object")
	}
	return nil
}

func (d *RequestDecoder) readQuestions(in *jsonWalker, w *Wire) (questions Questions, err error) {
	if !in.at(jx.Object) {
		return nil, errors.New("questions must be an object")
	}
	for name := range in.members {
		q := Named{ID: string(name)}
		if q.Question, err = d.questions.parse(w, in.value()); err != nil {
			return nil, &QuestionError{ID: q.ID, Err: err}
		}
		questions = append(questions, q)
	}
	seen := make(map[string]struct{}, len(questions))
	for i, q := range questions {
		if seen[q.ID] = struct{}{}; len(seen) <= i {
			return nil, &QuestionError{ID: q.ID, Err: errors.New("duplicate id")}
		}
	}
	return questions, nil
}

// stateOf takes null as no state.
func stateOf(value jsontext.Value) (State, error) {
	switch value.Kind() {
	case '"', '{', '[':
		return ParseState(value)
	case 'n':
		return State{}, nil
	}
	return State{}, errors.New("the state must be a string, an object or an array")
}

// stateOfParts takes a lone part as the state, and several as an array.
func stateOfParts(value jsontext.Value) (State, error) {
	var parts []struct {
		Type        string
		Text, Value jsontext.Value
	}
	if json.Unmarshal(value, &parts) != nil || len(parts) == 0 {
		return State{}, errors.New("stateParts must be a list of parts")
	}
	values := make([][]byte, len(parts))
	for i, part := range parts {
		switch {
		case part.Type == "text" && part.Text.Kind() == '"':
			values[i] = part.Text
		case part.Type == "json" && part.Value != nil:
			values[i] = part.Value
		default:
			return State{}, errors.New("this model takes only text and json parts in stateParts")
		}
	}
	state := bytes.Join(values, []byte{','})
	if len(values) > 1 {
		state = append(append([]byte{'['}, state...), ']')
	}
	return ParseState(state)
}
