package recordfile

import (
	"math"
	"slices"
	"strconv"

	"github.com/goccy/go-json/jsontext"
)

// Each of these appends the text that goes before a value, and the value as JSON.
// Those named "some" append neither for a zero.

func whole[T ~int | ~int64](b []byte, before string, n T) []byte {
	return appendInt(append(b, before...), int64(n))
}

// appendInt writes the digits where they belong. strconv writes them aside and copies them, which takes far longer.
func appendInt(b []byte, n int64) []byte {
	if n < 0 || n >= 1e18 {
		return strconv.AppendInt(b, n, 10)
	}
	size := 1
	for power := int64(10); power <= n; power *= 10 {
		size++
	}
	b = slices.Grow(b, size)[:len(b)+size]
	digits, rest := b[len(b)-size:], uint64(n)
	for ; size >= 2; size, rest = size-2, rest/100 {
		pair := byte(rest % 100)
		digits[size-2], digits[size-1] = '0'+pair/10, '0'+pair%10
	}
	if size == 1 {
		digits[0] = '0' + byte(rest)
	}
	return b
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
	hundredths := int64(100*x + 0.5) // as most are; strconv takes far longer to find that out
	switch {
	case math.IsNaN(x) || math.IsInf(x, 0):
		return append(b, "null"...)
	case x < 0 || x > 1e9 || float64(hundredths)/100 != x:
		return strconv.AppendFloat(b, x, 'f', -1, 64)
	}
	b = appendInt(b, hundredths/100)
	tenth, hundredth := byte(hundredths/10%10), byte(hundredths%10)
	if hundredth > 0 {
		return append(b, '.', '0'+tenth, '0'+hundredth)
	} else if tenth > 0 {
		return append(b, '.', '0'+tenth)
	}
	return b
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
