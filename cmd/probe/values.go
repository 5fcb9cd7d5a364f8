package main

import (
	"errors"
	"strconv"
	"time"

	"github.com/spf13/pflag"
)

// A value is a flag that hands its text to a function.
type value struct {
	text string
	set  func(string) error
}

func (v *value) String() string { return v.text }
func (v *value) Type() string   { return "value" }

func (v *value) Set(text string) error {
	v.text = text
	return v.set(text)
}

// optional is a flag whose field stays nil until it is given.
func optional[T any](field **T, parse func(string) (T, error)) pflag.Value {
	return &value{set: func(text string) error {
		parsed, err := parse(text)
		*field = &parsed
		return err
	}}
}

// positive is a flag for a field in which zero means the default, and so cannot be asked for.
func positive[T int | int64 | float64 | time.Duration](field *T, parse func(string) (T, error)) pflag.Value {
	return &value{set: func(text string) (err error) {
		if *field, err = parse(text); err == nil && !(*field > 0) {
			return errors.New("it must be above 0")
		}
		return err
	}}
}

func parseWhole[T int | int64](text string) (T, error) {
	n, err := strconv.Atoi(text)
	return T(n), want(err, "a whole number")
}

func parseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	return x, want(err, "a number")
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	return d, want(err, "a time with its unit, such as 250ms, 10s or 5m")
}

// want replaces a parser's error, which names Go's functions, with what the user should type.
func want(err error, what string) error {
	if err != nil {
		return errors.New("want " + what)
	}
	return nil
}
