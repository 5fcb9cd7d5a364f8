package value

import (
	"strconv"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/jev"
)

// A Raw is valid, compact JSON that is read one level at a time, so that what
// passes through keeps its key order and its digits. It remembers what it has
// read, and so belongs to one goroutine.
type Raw struct {
	JSON  string
	State jev.State // empty until AsState
	Meter Meter     // if set, it is told of the memory that reading takes

	expanded any
}

// A Meter counts bytes. Its owner acts on the error, so a Raw need not.
type Meter interface{ Hold(bytes int) error }

// memberSize is about what one member of a list or an object takes once it is read.
const memberSize = 112

func (r *Raw) hold(bytes int) {
	if r.Meter != nil {
		_ = r.Meter.Hold(bytes)
	}
}

// Expand implements Lazy.
func (r *Raw) Expand() any {
	if r.expanded == nil {
		r.expanded = r.read()
	}
	return r.expanded
}

func (r *Raw) read() any {
	switch r.JSON[0] {
	case 'n':
		return nil
	case 't', 'f':
		return r.JSON[0] == 't'
	case '"':
		return r.unquote(r.JSON)
	case '[':
		return r.split().Values
	case '{':
		return r.split()
	}
	if n, err := strconv.Atoi(r.JSON); err == nil {
		return n
	}
	x, _ := strconv.ParseFloat(r.JSON, 64) // out of range is infinite
	return x
}

func (r *Raw) unquote(quoted string) string {
	if !strings.Contains(quoted, `\`) {
		return quoted[1 : len(quoted)-1]
	}
	r.hold(len(quoted))
	text, _ := jsontext.AppendUnquote(nil, []byte(quoted))
	return string(text)
}

// appendParts appends the keys and values of a compact object, or the items of a list. They share its text,
// which a decoder would copy, and check again at several times the cost.
func appendParts(parts []string, text string) []string {
	from, depth, quoted := 1, 0, false
	for i := 1; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\':
			i++
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{' || c == '[':
			depth++
		case depth > 0 && (c == '}' || c == ']'):
			depth--
		case depth == 0 && i > from && (c == ',' || c == ':' || i == len(text)-1):
			parts, from = append(parts, text[from:i]), i+1
		}
	}
	return parts
}

// split cuts an object or a list into its members.
func (r *Raw) split() *Object {
	parts := appendParts(make([]string, 0, 64), r.JSON)
	o, stride := &Object{}, 1
	if r.JSON[0] == '{' {
		o.Keys, stride = make([]string, len(parts)/2), 2
	}
	members := make([]Raw, len(parts)/stride)
	o.Values = make([]any, len(members))
	r.hold(len(members) * memberSize)
	for i := range members {
		members[i] = Raw{JSON: parts[(i+1)*stride-1], Meter: r.Meter}
		o.Values[i] = &members[i]
		if stride == 2 {
			o.Keys[i] = r.unquote(parts[2*i])
		}
	}
	return o
}
