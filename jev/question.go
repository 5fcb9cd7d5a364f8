package jev

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"
	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"
)

// A Type is what kind of answer a question takes.
type Type string

// The three types.
const (
	Boolean Type = "boolean"
	Choice  Type = "choice"
	Score   Type = "score"
)

// The service's limits on a question.
const (
	maxOptions = 255
	maxLevels  = 10
)

// ParseType reads a type's name in any letter case. "noul" is TypeSafe's word for boolean.
func ParseType(name string) (Type, error) {
	t := Type(strings.ToLower(strings.TrimSpace(name)))
	switch t {
	case Boolean, Choice, Score:
		return t, nil
	case "noul":
		return Boolean, nil
	}
	return "", fmt.Errorf("the type is %q; want boolean (or noul), choice or score", name)
}

// A Question is what is asked, apart from its id. Make one with NewQuestion or
// ParseQuestion, and do not change it.
type Question struct {
	Type         Type
	Instructions jsontext.Value // nil when absent
	Criteria     jsontext.Value // nil when absent
	// Options names the possible answers, and labels index it: "false" and
	// "true", a choice's options, or a score's levels from the lowest.
	Options []string
	// Digest is equal for questions that ask the same thing.
	Digest uint64

	index  map[string]int // by the key that the wire gives an option's probability
	tokens int
}

// NoLabel stands where a question's right answer is not known.
const NoLabel = -1

// NewQuestion makes a question from its instructions and, for a choice or a
// score, the names of its options or levels.
func NewQuestion(t Type, instructions string, options ...string) (*Question, error) {
	var criteria []byte
	brackets, description := "{}", ":null"
	if t == Score {
		brackets, description = "[]", ""
	}
	for _, option := range options {
		criteria = append(appendQuoted(append(criteria, ','), option), description...)
	}
	if criteria != nil {
		criteria[0] = brackets[0]
		criteria = append(criteria, brackets[1])
	}
	return build(t, appendQuoted(nil, instructions), criteria)
}

// ParseQuestion reads {type, instructions, criteria}, ignoring other keys.
func ParseQuestion(data []byte) (*Question, error) {
	var fields struct {
		Type                   string
		Instructions, Criteria jsontext.Value
	}
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, errors.New("a question is an object with a type, instructions and criteria")
	}
	t, err := ParseType(fields.Type)
	if err != nil {
		return nil, err
	}
	return build(t, fields.Instructions, fields.Criteria)
}

func build(t Type, instructions, criteria jsontext.Value) (*Question, error) {
	q := &Question{Type: t, Instructions: instructions, Criteria: criteria}
	for _, part := range []*jsontext.Value{&q.Instructions, &q.Criteria} {
		if len(*part) == 0 || part.Kind() == 'n' {
			*part = nil
		} else if err := part.Format(); err != nil {
			return nil, err
		}
	}
	members, err := membersOf(q.Criteria)
	if err != nil {
		return nil, fmt.Errorf("criteria: %w", err)
	}
	if err := q.checkCriteria(len(members)); err != nil {
		return nil, err
	}
	q.nameOptions(members)
	q.tokens = entryTokens + textTokens(q.Instructions)
	for _, m := range members {
		q.tokens += entryTokens + textTokens(m.value)
	}
	q.Digest = xxhash.Sum64(q.appendJSON(nil, string(Boolean)))
	return q, nil
}

// A member is an entry of an object, or an element of an array named by its index.
type member struct {
	name  string
	value jsontext.Value
}

// membersOf lists an object's or an array's members in order, which decoding into a map would lose.
func membersOf(data jsontext.Value) (members []member, err error) {
	add := func(in *jx.Decoder, name string) error {
		value, err := in.Raw()
		members = append(members, member{name, jsontext.Value(value)})
		return err
	}
	switch {
	case data.Kind() == '{':
		err = jx.DecodeBytes(data).Obj(add)
	case data.Kind() == '[':
		err = jx.DecodeBytes(data).Arr(func(in *jx.Decoder) error { return add(in, strconv.Itoa(len(members))) })
	case data != nil:
		err = errors.New("want an object or a list")
	}
	return members, err
}

// A criteriaError says that a question has too few or too many options.
type criteriaError struct {
	Type  Type
	Count int
}

// Criteria lets a server word the fault as the service does.
func (e *criteriaError) Criteria() (t Type, count int) { return e.Type, e.Count }

func (e *criteriaError) Error() string {
	switch e.Type {
	case Choice:
		return fmt.Sprintf("a choice takes 1 to %d options in its criteria, not %d", maxOptions, e.Count)
	case Score:
		return fmt.Sprintf("a score takes 1 to %d levels in its criteria, not %d", maxLevels, e.Count)
	}
	return "a boolean needs instructions or criteria"
}

func (q *Question) checkCriteria(count int) error {
	kind, shape, most := jsontext.Kind('{'), "an object that maps each option to its description", maxOptions
	fits := count >= 1
	switch q.Type {
	case Boolean:
		instructed := q.Instructions != nil && string(q.Instructions) != `""`
		shape, most, fits = `an object with the keys "true" and "false"`, count, fits || instructed
	case Score:
		kind, shape, most = '[', "a list of levels, lowest first", maxLevels
	case Choice:
	default:
		return fmt.Errorf("%q is not a type of question", q.Type)
	}
	if q.Criteria != nil && q.Criteria.Kind() != kind {
		return fmt.Errorf("the criteria of a %s are %s", q.Type, shape)
	}
	if !fits || count > most {
		return &criteriaError{Type: q.Type, Count: count}
	}
	return nil
}

func (q *Question) nameOptions(members []member) {
	if q.Type == Boolean {
		q.Options = []string{"false", "true"}
		return
	}
	q.index = make(map[string]int, len(members))
	for i, m := range members {
		name := m.name
		if q.Type == Score && m.value.Kind() == '"' {
			text, _ := jsontext.AppendUnquote(nil, m.value) // build has checked it
			name = string(text)
		}
		q.Options = append(q.Options, name)
		q.index[m.name] = i
	}
}

// Key is how the wire names option i: a choice's option by name, a score's level by number.
func (q *Question) Key(i int) string {
	if q.Type == Score {
		return strconv.Itoa(i)
	}
	return q.Options[i]
}

// Option finds an option by its Key, or else by its name. It is -1 if there is none.
func (q *Question) Option(name string) int {
	if i, ok := q.index[name]; ok {
		return i
	}
	return slices.Index(q.Options, name)
}

// appendJSON appends the question, with boolean as the name of that type.
func (q *Question) appendJSON(dst []byte, boolean string) []byte {
	dst = append(dst, `{"type":"`...)
	if q.Type == Boolean {
		dst = append(dst, boolean...)
	} else {
		dst = append(dst, q.Type...)
	}
	dst = append(dst, '"')
	if q.Instructions != nil {
		dst = append(append(dst, `,"instructions":`...), q.Instructions...)
	}
	if q.Criteria != nil {
		dst = append(append(dst, `,"criteria":`...), q.Criteria...)
	}
	return append(dst, '}')
}

// Named is a question under the id by which its answer comes back.
type Named struct {
	ID string
	*Question
}

// Questions are the questions of a call or a request, in order, with distinct ids.
type Questions []Named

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
