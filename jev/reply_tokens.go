package jev

import (
	"bytes"
	"math"
	"strconv"

	"github.com/goccy/go-json/jsontext"
)

// A jsonWalker steps through JSON without building it. After an error, every step does nothing.
type jsonWalker struct {
	source  bytes.Buffer
	decoder jsontext.Decoder
	err     error
}

// Duplicate names are for the caller to judge: they spoil one answer, not the reply.
var lenientJSON = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

func (w *jsonWalker) reset(data []byte) {
	w.source, w.err = *bytes.NewBuffer(data), nil
	w.decoder.Reset(&w.source, lenientJSON...)
}

// enter steps into the next value if it is an object, and otherwise over it.
func (w *jsonWalker) enter() bool {
	if w.err != nil || w.decoder.PeekKind() != '{' {
		w.value()
		return false
	}
	_, w.err = w.decoder.ReadToken()
	return w.err == nil
}

// name reads the name of the object's next member, or steps out of the object.
// The name is valid until the next step.
func (w *jsonWalker) name() (name []byte, more bool) {
	if w.err == nil && w.decoder.PeekKind() == '}' {
		_, w.err = w.decoder.ReadToken()
		return nil, false
	}
	name = w.text()
	return name, w.err == nil
}

func (w *jsonWalker) value() (value jsontext.Value) {
	if w.err == nil {
		value, w.err = w.decoder.ReadValue()
	}
	return value
}

// text reads a value, and is nil unless that is a string. It is valid until the next step.
func (w *jsonWalker) text() []byte {
	value := w.value()
	switch {
	case len(value) < 2 || value[0] != '"':
		return nil
	case bytes.IndexByte(value, '\\') < 0:
		return value[1 : len(value)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, value) // invalid UTF-8 becomes U+FFFD
	return text
}

// number reads a value, and is NaN unless that is a number.
func (w *jsonWalker) number() float64 {
	value := w.value()
	if value.Kind() != '0' {
		return math.NaN()
	}
	n, _ := strconv.ParseFloat(string(value), 64) // too large a number is infinite
	return n
}
