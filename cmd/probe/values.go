package main

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/internal/document"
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

// parsed is a flag for a field that takes whatever parse does.
func parsed[T any](field *T, parse func(string) (T, error)) pflag.Value {
	return &value{set: func(text string) (err error) {
		*field, err = parse(text)
		return err
	}}
}

// optional is a flag whose field stays nil until it is given.
func optional[T any](field **T, parse func(string) (T, error)) pflag.Value {
	return &value{set: func(text string) error {
		given, err := parse(text)
		*field = &given
		return err
	}}
}

// positive is a flag for a field in which zero means the default, and so cannot be asked for.
func positive[T int | int64 | float64 | time.Duration](field *T, parse func(string) (T, error)) pflag.Value {
	return &value{set: func(text string) (err error) {
		*field, err = parse(text)
		if err != nil || *field > 0 {
			return err
		}
		return errors.New("it must be above 0")
	}}
}

// notEmpty is a flag for which an unset shell variable must not quietly mean the default.
func notEmpty(field *string) pflag.Value {
	return &value{set: func(text string) error {
		*field = text
		if text == "" {
			return errors.New("it is empty")
		}
		return nil
	}}
}

func parseWhole[T int | int64](text string) (T, error) {
	n, err := strconv.Atoi(text)
	return T(n), want(err, "a whole number")
}

func parseSeed(text string) (uint64, error) {
	seed, err := strconv.ParseUint(text, 10, 64)
	return seed, want(err, "a whole number from 0")
}

func parseNumber(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	return x, want(err, "a number")
}

func parseShare(text string) (float64, error) {
	x, err := document.ParseShare(text)
	return x, want(err, "a share such as 0.2 or 20%")
}

func parseDuration(text string) (time.Duration, error) {
	d, err := time.ParseDuration(text)
	return d, want(err, "a time with its unit, such as 250ms, 10s or 5m")
}

func parseDurationOrOff(text string) (time.Duration, error) {
	if strings.EqualFold(text, "off") {
		return 0, nil
	}
	d, err := time.ParseDuration(text)
	return d, want(err, "off, or a time with its unit, such as 500ms")
}

// want replaces a parser's error, which names Go's functions, with what the user should type.
func want(err error, what string) error {
	if err != nil {
		return errors.New("want " + what)
	}
	return nil
}

func parseBool(text string) (bool, error) {
	yes, err := strconv.ParseBool(text)
	return yes, want(err, "true or false")
}
