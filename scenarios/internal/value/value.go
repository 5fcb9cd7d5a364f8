// Package value holds the JSON that flows between nodes, in whatever form it
// already has, so that nothing is decoded or encoded until someone looks.
//
// A value is one of this package's types, a [Lazy], or anything that marshals to JSON.
package value

import (
	"fmt"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"
	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// MaxSize bounds a value's JSON. A template that repeats its input doubles it at each step.
const MaxSize = 16 * textfile.MiB

// ErrTooLarge says that a value is past MaxSize.
var ErrTooLarge = fmt.Errorf("the value is larger than %v", MaxSize)

// An Object keeps its members in order.
type Object struct {
	Keys   []string
	Values []any
}

// A List is an array of values.
type List []any

// A Lazy builds its value when it is looked at.
type Lazy interface{ Expand() any }

// At follows a path of members' names and list indexes. What is missing is nil.
func At(v any, path []string) any {
	for _, name := range path {
		v, _ = Member(v, name)
	}
	return v
}

// Member returns an object's member or a list's item, and whether there is one.
func Member(v any, name string) (any, bool) {
	switch v := v.(type) {
	case *Answers:
		return v.member(name)
	case *answer:
		return v.member(name)
	}
	switch v := open(v).(type) {
	case *Object:
		if i := slices.Index(v.Keys, name); i >= 0 {
			return v.Values[i], true
		}
	case List:
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(v) {
			return v[i], true
		}
	}
	return nil, false
}

// Items returns the items of a list. Null has none.
func Items(v any) (items List, ok bool) {
	v = open(v)
	items, ok = v.(List)
	return items, ok || v == nil
}

// open returns v as an *Object, a List or a Go scalar. What has no JSON opens as null.
func open(v any) any {
	switch v := v.(type) {
	case nil, bool, int, float64, string, *Object, List:
		return v
	case Lazy:
		return open(v.Expand())
	}
	text, err := AppendJSON(nil, v)
	if err != nil {
		return nil
	}
	return (&Raw{JSON: string(text)}).Expand()
}

// Plain returns v as nil, a bool, an int, a float64, a string, an []any or a map[string]any.
func Plain(v any) (any, error) {
	budget := int(MaxSize) / 4
	v = plain(v, &budget)
	if budget < 0 {
		return nil, ErrTooLarge
	}
	return v, nil
}

func plain(v any, budget *int) any {
	if *budget--; *budget < 0 {
		return nil
	}
	switch v := open(v).(type) {
	case *Object:
		members := make(map[string]any, len(v.Keys))
		for i, key := range v.Keys {
			members[key] = plain(v.Values[i], budget)
		}
		return members
	case List:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item, budget)
		}
		return items
	default:
		return v
	}
}

// AppendJSON appends v as compact JSON.
func AppendJSON(dst []byte, v any) (_ []byte, err error) {
	if len(dst) > int(MaxSize) {
		return nil, ErrTooLarge
	}
	switch v := v.(type) {
	case *Raw:
		return append(dst, v.JSON...), nil
	case Lazy:
		return AppendJSON(dst, v.Expand())
	case string:
		return appendQuoted(dst, v), nil
	case *Object:
		return appendMembers(dst, "{}", v.Keys, v.Values)
	case List:
		return appendMembers(dst, "[]", nil, v)
	}
	text, err := json.MarshalWithOption(v, json.DisableHTMLEscape())
	return append(dst, text...), err
}

func appendMembers(dst []byte, brackets string, keys []string, values []any) (_ []byte, err error) {
	dst = append(dst, brackets[0])
	for i, v := range values {
		if i > 0 {
			dst = append(dst, ',')
		}
		if keys != nil {
			dst = append(appendQuoted(dst, keys[i]), ':')
		}
		if dst, err = AppendJSON(dst, v); err != nil {
			return nil, err
		}
	}
	return append(dst, brackets[1]), nil
}

// appendQuoted turns invalid UTF-8 into U+FFFD, which is all that its error would report.
func appendQuoted(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, text)
	return dst
}

// AppendText appends a string as it is, null as nothing, and the rest as JSON.
func AppendText(dst []byte, v any) ([]byte, error) {
	if raw, ok := v.(*Raw); ok && (raw.JSON[0] == '"' || raw.JSON[0] == 'n') {
		v = raw.Expand()
	}
	switch v := v.(type) {
	case nil:
		return dst, nil
	case string:
		if len(dst)+len(v) > int(MaxSize) {
			return nil, ErrTooLarge
		}
		return append(dst, v...), nil
	}
	return AppendJSON(dst, v)
}

// IsNull reports whether v is null or missing.
func IsNull(v any) bool {
	raw, ok := v.(*Raw)
	return v == nil || ok && raw.JSON == "null"
}

// AsState returns v in a form that knows the state that it is.
func AsState(v any) (*Raw, error) {
	switch v := v.(type) {
	case string:
		state := jev.TextState(v)
		return &Raw{JSON: state.JSON, State: state}, nil
	case *Raw:
		var err error
		if v.State.JSON == "" {
			v.State, err = jev.ParseState([]byte(v.JSON))
		}
		return v, err
	}
	text, err := AppendJSON(nil, v)
	if err != nil {
		return nil, err
	}
	return AsState(&Raw{JSON: string(text)})
}
