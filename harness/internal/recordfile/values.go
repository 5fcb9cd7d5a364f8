package recordfile

import (
	"math"
	"strconv"

	"github.com/goccy/go-json/jsontext"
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

func number(b []byte, before string, x float64) []byte {
	b = append(b, before...)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return append(b, "null"...)
	}
	return strconv.AppendFloat(b, x, 'f', -1, 64)
}

func someNumber(b []byte, before string, x float64) []byte {
	if x == 0 {
		return b
	}
	return number(b, before, x)
}

// stated appends nothing for nil.
func stated(b []byte, before string, x *float64) []byte {
	if x == nil {
		return b
	}
	return number(b, before, *x)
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
