// Package value holds the JSON that flows between nodes, in whatever form it
// already has, so that nothing is decoded or encoded until someone looks.
//
// A value is one of this package's types, a [Lazy], or anything that marshals to JSON.
package value

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"unicode/utf16"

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

// Sorted returns the object of these members, in the order of their keys.
func Sorted(members map[string]any) *Object {
	o := &Object{Keys: slices.Sorted(maps.Keys(members)), Values: make([]any, len(members))}
	for i, key := range o.Keys {
		o.Values[i] = members[key]
	}
	return o
}

// A Lazy builds its value when it is looked at.
type Lazy interface{ Expand() any }

// An Indexed is a Lazy object that finds one member without building the rest.
type Indexed interface{ Member(name string) (any, bool) }

// At follows a path of members' names and list indexes. What is missing is nil.
func At(v any, path []string) any {
	for i, name := range path {
		if answers, ok := v.(*Answers); ok && i+1 < len(path) {
			return At(answers.field(name, path[i+1]), path[i+2:])
		}
		v, _ = Member(v, name)
	}
	return v
}

// Member returns an object's member or a list's item, and whether there is one.
// As in JavaScript, a list and a string have a length.
func Member(v any, name string) (any, bool) {
	if v, ok := v.(Indexed); ok {
		return v.Member(name)
	}
	switch v := open(v).(type) {
	case *Object:
		i := slices.Index(v.Keys, name)
		if i >= 0 {
			return v.Values[i], true
		}
	case string:
		if name == "length" {
			return len(utf16.Encode([]rune(v))), true
		}
	case []any:
		if name == "length" {
			return len(v), true
		}
		if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(v) {
			return v[i], true
		}
	}
	return nil, false
}

// Keys lists the members of an object.
func Keys(v any) []string {
	if a, ok := v.(*answer); ok && a.question.Type == jev.Boolean {
		return []string{"type", "noul", "probability", "confidence"}
	}
	if o, ok := open(v).(*Object); ok {
		return o.Keys
	}
	return nil
}

// Items returns the items of a list. Null has none.
func Items(v any) (items []any, ok bool) {
	v = open(v)
	items, ok = v.([]any)
	return items, ok || v == nil
}

// open returns v as an *Object, an []any or a Go scalar. What has no JSON opens as null.
func open(v any) any {
	switch v := v.(type) {
	case nil, bool, int, float64, string, *Object, []any:
		return v
	case Lazy:
		return open(v.Expand())
	case map[string]any:
		return Sorted(v)
	}
	text, err := AppendJSON(nil, v)
	if err != nil {
		return nil
	}
	return (&Raw{JSON: string(text)}).Expand()
}

// Plain returns v as nil, a bool, an int, a float64, a string, an []any or a map[string]any.
// Its size is about that of its JSON.
func Plain(v any) (_ any, size int, err error) {
	budget := int(MaxSize)
	v = plain(v, &budget)
	if budget < 0 {
		return nil, 0, ErrTooLarge
	}
	return v, int(MaxSize) - budget, nil
}

func plain(v any, budget *int) any {
	const leastSize = 4 // about what a short value and its comma take
	*budget -= leastSize
	if *budget < 0 {
		return nil
	}
	opened := open(v)
	switch v := opened.(type) {
	case *Object:
		members := make(map[string]any, len(v.Keys))
		for i, key := range v.Keys {
			*budget -= len(key)
			members[key] = plain(v.Values[i], budget)
		}
		return members
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item, budget)
		}
		return items
	case string:
		*budget -= len(v)
	}
	return opened
}
