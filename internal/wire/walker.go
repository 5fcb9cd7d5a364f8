package wire

import (
	"errors"
	"io"
	"math"
	"strconv"

	"github.com/go-faster/jx"
)

// A jsonWalker steps through JSON without building it. A step that meets a value
// of another type goes over it. After an error, every step does nothing.
// What a step returns may point into the JSON.
type jsonWalker struct {
	decoder jx.Decoder
	err     error
}

func (w *jsonWalker) reset(data []byte) {
	w.decoder.ResetBytes(data)
	w.err = nil
}

// at reports whether the next value has that type, and steps over it if not.
func (w *jsonWalker) at(t jx.Type) bool {
	if w.err == nil && w.decoder.Next() == t {
		return true
	}
	w.skip()
	return false
}

// ended reports whether only white space is left.
func (w *jsonWalker) ended() bool {
	return w.decoder.Next() == jx.Invalid && errors.Is(w.decoder.Skip(), io.EOF)
}

func (w *jsonWalker) skip() {
	if w.err == nil {
		w.err = w.decoder.Skip()
	}
}

// members yields an object's names, repeated ones too. The loop's body steps over each value.
func (w *jsonWalker) members(yield func(name []byte) bool) {
	if !w.at(jx.Object) {
		return
	}
	object, err := w.decoder.ObjIter()
	for w.err = err; w.err == nil && object.Next(); {
		if !yield(object.Key()) {
			return
		}
	}
	if w.err == nil {
		w.err = object.Err()
	}
}

// value reads a value whole.
func (w *jsonWalker) value() (value []byte) {
	if w.err == nil {
		w.decoder.Next() // steps over white space
		value, w.err = w.decoder.Raw()
	}
	return value
}

// text is nil unless the value is a string.
func (w *jsonWalker) text() (text []byte) {
	if w.at(jx.String) {
		text, w.err = w.decoder.StrBytes()
	}
	return text
}

// number is NaN unless the value is a number.
func (w *jsonWalker) number() float64 {
	if !w.at(jx.Number) {
		return math.NaN()
	}
	// The decoder's own Float64 overflows on twenty digits.
	var text []byte
	text, w.err = w.decoder.Raw()
	n, _ := strconv.ParseFloat(string(text), 64) // too large a number is infinite
	return n
}
