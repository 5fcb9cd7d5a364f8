package recordfile

import (
	"math"
	"strconv"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/luck"
)

// Each of these appends the text that goes before a value, and the value as JSON.
// Those named "some" append neither for a zero.

func whole[T ~int | ~int64](b []byte, before string, n T) []byte {
	return strconv.AppendInt(append(b, before...), int64(n), 10)
}

func someWhole[T ~int | ~int64](b []byte, before string, n T) []byte {
	if n == 0 {
		return b
	}
	return whole(b, before, n)
}

// text replaces invalid UTF-8 by U+FFFD.
func text(b []byte, before, s string) []byte {
	b, _ = jsontext.AppendQuote(append(b, before...), s)
	return b
}

func someText(b []byte, before, s string) []byte {
	if s == "" {
		return b
	}
	return text(b, before, s)
}

// numbers remembers the text of recent ones. A run's costs and probabilities repeat, and are slow to format.
type numbers [256]struct {
	bits uint64
	text []byte
}

func (n *numbers) one(b []byte, before string, x float64) []byte {
	b = append(b, before...)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(b, "null"...)
	}
	bits := math.Float64bits(x)
	recent := &n[uint8(luck.Key(0).With(bits))]
	if recent.text == nil || recent.bits != bits {
		recent.bits, recent.text = bits, strconv.AppendFloat(recent.text[:0], x, 'f', -1, 64)
	}
	return append(b, recent.text...)
}

func (n *numbers) some(b []byte, before string, x float64) []byte {
	if x == 0 {
		return b
	}
	return n.one(b, before, x)
}

// stated appends nothing for nil.
func (n *numbers) stated(b []byte, before string, x *float64) []byte {
	if x == nil {
		return b
	}
	return n.one(b, before, *x)
}

func flag(b []byte, member string, set bool) []byte {
	if set {
		return append(b, member...)
	}
	return b
}

func list[T any](b []byte, before string, values []T, value func([]byte, string, T) []byte) []byte {
	b = append(append(b, before...), '[')
	separator := ""
	for _, v := range values {
		b, separator = value(b, separator, v), ","
	}
	return append(b, ']')
}
