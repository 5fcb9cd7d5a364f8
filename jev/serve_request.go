package jev

import (
	"bytes"
	"errors"
	"io"
	"sync"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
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
	s := bodyScanners.Get().(*bodyScanner)
	s.wire, s.cache, s.buffer = w, &d.questions, *bytes.NewBuffer(body)
	s.dec.Reset(&s.buffer)
	r := &Request{}
	refusal := s.scan(r)
	s.cache, s.buffer = nil, bytes.Buffer{}
	bodyScanners.Put(s)

	switch {
	case refusal != nil:
		return nil, refusal
	case r.Model == "" && !w.AISDK:
		return nil, unprocessable("model", "missing", "Field required", body)
	case r.State.JSON == "":
		return nil, unprocessable("state", "missing", "Field required", body)
	case len(r.Questions) == 0:
		return nil, unprocessable("questions", "missing", "Field required", body)
	}
	return r, nil
}

type bodyScanner struct {
	wire   *Wire
	cache  *questionCache
	buffer bytes.Buffer
	dec    jsontext.Decoder
	text   []byte
}

var bodyScanners = sync.Pool{New: func() any { return new(bodyScanner) }}

func (s *bodyScanner) scan(r *Request) *Refusal {
	err := s.object(func(name []byte) error {
		switch {
		case string(name) == "questions":
			return s.questions(r)
		case string(name) == "state":
			return s.state(r)
		case string(name) == "stateParts" && s.wire == WireB:
			return s.stateParts(r)
		case string(name) == "model" && !s.wire.AISDK:
			return s.model(r)
		case s.wire == WireE:
			return errors.New("unknown field")
		}
		return s.dec.SkipValue()
	})
	if err == nil {
		if _, end := s.dec.ReadToken(); !errors.Is(end, io.EOF) {
			err = errors.New("there is more after the JSON object")
		}
	}
	if err == nil {
		return nil
	}
	if question, ok := errors.AsType[*QuestionError](err); ok {
		if criteria, ok := errors.AsType[*CriteriaError](err); ok {
			return badCriteria(question.ID, criteria)
		}
	}
	return invalid("%v", err)
}

// object calls member, which must read the value, with each name. The name lasts until the next read.
func (s *bodyScanner) object(member func(name []byte) error) error {
	if token, err := s.dec.ReadToken(); err != nil {
		return err
	} else if token.Kind() != '{' {
		return errors.New("want a JSON object")
	}
	for s.dec.PeekKind() != '}' {
		name, err := s.string()
		if err == nil {
			err = member(name)
		}
		if err != nil {
			return err
		}
	}
	_, err := s.dec.ReadToken()
	return err
}

func (s *bodyScanner) string() ([]byte, error) {
	value, err := s.dec.ReadValue()
	if err == nil {
		s.text, err = jsontext.AppendUnquote(s.text[:0], value)
	}
	return s.text, err
}

func (s *bodyScanner) model(r *Request) error {
	name, err := s.string()
	if r.Model = s.wire.Model; string(name) != r.Model {
		r.Model = string(name)
	}
	return err
}

func (s *bodyScanner) state(r *Request) error {
	value, err := s.dec.ReadValue()
	if err != nil {
		return err
	}
	switch value.Kind() {
	case '"', '{', '[':
		r.State, err = ParseState(value)
	case 'n':
	default:
		err = errors.New("the state must be a string, an object or an array")
	}
	return err
}

// stateParts takes a lone part as the state, and several as an array.
func (s *bodyScanner) stateParts(r *Request) error {
	value, err := s.dec.ReadValue()
	if err != nil {
		return err
	}
	var parts []struct {
		Type        string
		Text, Value jsontext.Value
	}
	if json.Unmarshal(value, &parts) != nil || len(parts) == 0 {
		return errors.New("stateParts must be a list of parts")
	}
	values := make([][]byte, len(parts))
	for i, part := range parts {
		switch {
		case part.Type == "text" && part.Text.Kind() == '"':
			values[i] = part.Text
		case part.Type == "json" && part.Value != nil:
			values[i] = part.Value
		default:
			return errors.New("this model takes only text and json parts in stateParts")
		}
	}
	state := bytes.Join(values, []byte{','})
	if len(values) > 1 {
		state = append(append([]byte{'['}, state...), ']')
	}
	r.State, err = ParseState(state)
	return err
}

func (s *bodyScanner) questions(r *Request) error {
	return s.object(func(name []byte) error {
		id := string(name)
		value, err := s.dec.ReadValue()
		if err != nil {
			return err
		}
		q, err := s.cache.parse(s.wire, value)
		if err != nil {
			return &QuestionError{ID: id, Err: err}
		}
		r.Questions = append(r.Questions, Named{ID: id, Question: q})
		return nil
	})
}
