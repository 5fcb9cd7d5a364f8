package value

import (
	"strconv"
	"strings"
	"sync"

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
		return List(r.split().Values)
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

type splitter struct {
	reader  strings.Reader
	decoder jsontext.Decoder
	parts   []string
}

var splitters = sync.Pool{New: func() any { return new(splitter) }}

// split cuts an object or a list into its members, which share its text.
func (r *Raw) split() *Object {
	s := splitters.Get().(*splitter)
	defer splitters.Put(s)
	s.reader.Reset(r.JSON)
	s.decoder.Reset(&s.reader, jsontext.AllowDuplicateNames(true))
	s.parts = s.parts[:0]
	// The text is valid, so no read fails.
	for _, err := s.decoder.ReadToken(); err == nil && s.decoder.PeekKind() != '}' && s.decoder.PeekKind() != ']'; {
		var part jsontext.Value
		part, err = s.decoder.ReadValue()
		end := int(s.decoder.InputOffset())
		s.parts = append(s.parts, r.JSON[end-len(part):end])
	}
	o, stride := &Object{}, 1
	if r.JSON[0] == '{' {
		o.Keys, stride = make([]string, len(s.parts)/2), 2
	}
	members := make([]Raw, len(s.parts)/stride)
	o.Values = make([]any, len(members))
	r.hold(len(members) * memberSize)
	for i := range members {
		members[i] = Raw{JSON: s.parts[(i+1)*stride-1], Meter: r.Meter}
		o.Values[i] = &members[i]
		if stride == 2 {
			o.Keys[i] = r.unquote(s.parts[2*i])
		}
	}
	return o
}
