package wire

import (
	"bytes"
	"errors"
	"fmt"
	"sync"
	"unicode/utf8"

	"github.com/go-faster/jx"
	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/jev"
)

// A RequestDecoder reads requests as a server does. It remembers the questions
// that it has parsed, in bounded memory. It is safe for concurrent use, and the zero value is ready.
type RequestDecoder struct {
	mu sync.RWMutex
	// byText starts afresh when it is full, which costs a client with fixed questions one more parse of each.
	byText map[string]cachedQuestion
	bytes  int
}

// Decode reads a request, or says how the service would refuse it. The request keeps no reference to body.
func (d *RequestDecoder) Decode(w *Wire, header func(name string) string, body []byte) (*jev.Request, *Refusal) {
	r := &jev.Request{}
	if w.modelInHeader {
		if header("Ai-Gateway-Protocol-Version") == "" {
			return nil, noProtocolVersion
		}
		r.Model = header("Ai-Model-Id")
	}
	if !utf8.Valid(body) {
		return nil, invalid("the body is not UTF-8")
	}
	in := new(jsonWalker)
	in.reset(body)
	refusal := d.read(in, w, r)
	switch {
	case refusal != nil:
		return nil, refusal
	case r.Model == "" && !w.modelInHeader:
		return nil, missing("model", body)
	case r.State.JSON == "":
		return nil, missing("state", body)
	case len(r.Questions) == 0:
		return nil, missing("questions", body)
	}
	return r, nil
}

// A criteriaError says that a question has too few or too many options.
type criteriaError interface {
	error
	Criteria() (t jev.Type, count int)
}

func (d *RequestDecoder) read(in *jsonWalker, w *Wire, r *jev.Request) *Refusal {
	if !in.at(jx.Object) {
		return invalid("the body is not a JSON object")
	}
	for name := range in.members {
		var refusal *Refusal
		switch {
		case string(name) == "questions":
			r.Questions, refusal = d.readQuestions(in, w)
		case string(name) == "state":
			r.State, refusal = stateOf(in.value())
		case string(name) == "stateParts" && w.stateParts:
			r.State, refusal = stateOfParts(in.value())
		case string(name) == "model" && !w.modelInHeader:
			model := in.text()
			r.Model = w.Model // the usual name needs no copy
			if string(model) != w.Model {
				r.Model = string(model)
			}
		case w.strict:
			refusal = invalid("unknown field")
		default:
			in.skip()
		}
		if refusal != nil && in.err == nil {
			return refusal
		}
	}
	switch {
	case in.err != nil:
		return invalid("the body is not valid JSON")
	case !in.ended():
		return invalid("there is more after the JSON object")
	}
	return nil
}

func (d *RequestDecoder) readQuestions(in *jsonWalker, w *Wire) (questions jev.Questions, _ *Refusal) {
	if !in.at(jx.Object) {
		return nil, invalid("questions must be an object")
	}
	for name := range in.members {
		id := string(name)
		q, err := d.question(w, in.value())
		if criteria, ok := errors.AsType[criteriaError](err); ok {
			t, count := criteria.Criteria()
			return nil, badCriteria(id, t, count)
		}
		if err != nil {
			return nil, invalid("question %q: %v", id, err)
		}
		questions = append(questions, jev.Named{ID: id, Question: q})
	}
	seen := make(map[string]struct{}, len(questions))
	for i, q := range questions {
		seen[q.ID] = struct{}{}
		if len(seen) <= i {
			return nil, invalid("question %q: duplicate id", q.ID)
		}
	}
	return questions, nil
}

// stateOf takes null as no state.
func stateOf(value jsontext.Value) (jev.State, *Refusal) {
	switch value.Kind() {
	case '"', '{', '[':
		return parseState(value)
	case 'n':
		return jev.State{}, nil
	}
	return jev.State{}, invalid("the state must be a string, an object or an array")
}

// stateOfParts takes a lone part as the state, and several as an array.
func stateOfParts(value jsontext.Value) (jev.State, *Refusal) {
	var parts []struct {
		Type        string
		Text, Value jsontext.Value
	}
	if json.Unmarshal(value, &parts) != nil || len(parts) == 0 {
		return jev.State{}, invalid("stateParts must be a list of parts")
	}
	values := make([][]byte, len(parts))
	for i, part := range parts {
		switch {
		case part.Type == "text" && part.Text.Kind() == '"':
			values[i] = part.Text
		case part.Type == "json" && part.Value != nil:
			values[i] = part.Value
		default:
			return jev.State{}, invalid("this model takes only text and json parts in stateParts")
		}
	}
	state := bytes.Join(values, []byte{','})
	if len(values) > 1 {
		state = append(append([]byte{'['}, state...), ']')
	}
	return parseState(state)
}

func parseState(text []byte) (jev.State, *Refusal) {
	state, err := jev.ParseState(text)
	if err != nil {
		return state, invalid("%v", err)
	}
	return state, nil
}

type cachedQuestion struct {
	*jev.Question
	typeName string // as it was written
}

const questionCacheBytes = 16 << 20

// question is ParseQuestion, but takes only the wire's own names for the types.
func (d *RequestDecoder) question(w *Wire, text []byte) (*jev.Question, error) {
	d.mu.RLock()
	q, ok := d.byText[string(text)]
	d.mu.RUnlock()
	if !ok {
		var err error
		q.Question, err = jev.ParseQuestion(text)
		if err != nil {
			return nil, err
		}
		var written struct{ Type string }
		if err := json.Unmarshal(text, &written); err != nil {
			return nil, err
		}
		q.typeName = written.Type
		d.remember(text, q)
	}
	if q.typeName != w.typeName(q.Type) {
		return nil, fmt.Errorf("the type is %q; want %s, choice or score", q.typeName, w.boolean)
	}
	return q.Question, nil
}

func (d *RequestDecoder) remember(text []byte, q cachedQuestion) {
	const perQuestion, perOption, copiesOfText = 400, 80, 3
	size := perQuestion + perOption*len(q.Options) + copiesOfText*len(text)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.bytes += size
	if d.byText == nil || d.bytes > questionCacheBytes {
		d.byText, d.bytes = map[string]cachedQuestion{}, size
	}
	d.byText[string(text)] = q
}
