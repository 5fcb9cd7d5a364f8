package main

import (
	"encoding/csv"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// A value is a flag that hands its text to a function.
type value func(text string) error

func (v value) Set(text string) error { return v(text) }
func (value) String() string          { return "" }
func (value) Type() string            { return "value" }

// parsed is a flag for a field that takes whatever parse does.
func parsed[T any](field *T, parse func(string) (T, error)) value {
	return func(text string) (err error) {
		*field, err = parse(text)
		return err
	}
}

// into is a flag whose text add puts into a field.
func into[T any](field *T, add func(*T, string) error) value {
	return func(text string) error { return add(field, text) }
}

// optional is a flag whose field stays nil until it is given.
func optional[T any](field **T, parse func(string) (T, error)) value {
	return func(text string) error {
		given, err := parse(text)
		*field = &given
		return err
	}
}

// positive is a flag for a field in which zero means the default, and so cannot be asked for.
func positive[T int | int64 | float64 | time.Duration](field *T, parse func(string) (T, error)) value {
	return func(text string) (err error) {
		*field, err = parse(text)
		if err != nil || *field > 0 {
			return err
		}
		return errors.New("it must be above 0")
	}
}

// notEmpty is a flag for which an unset shell variable must not quietly mean the default.
func notEmpty(field *string) value {
	return func(text string) error {
		*field = text
		if text == "" {
			return errors.New("it is empty")
		}
		return nil
	}
}

// parser makes a parser whose error says what the user should type.
func parser[T any](what string, parse func(string) (T, error)) func(string) (T, error) {
	return func(text string) (T, error) {
		x, err := parse(text)
		return x, want(err, what)
	}
}

var (
	parseBool     = parser("true or false", strconv.ParseBool)
	parseDuration = parser("a time with its unit, such as 250ms, 10s or 5m", time.ParseDuration)
	parseShare    = parser("a share such as 0.2 or 20%", document.ParseShare)
	parseNumber   = parser("a number", func(text string) (float64, error) { return strconv.ParseFloat(text, 64) })
	parseSeed     = parser("a whole number from 0", func(text string) (uint64, error) {
		return strconv.ParseUint(text, 10, 64)
	})
)

func parseWhole[T int | int64](text string) (T, error) {
	n, err := strconv.Atoi(text)
	return T(n), want(err, "a whole number")
}

func parseDurationOrOff(text string) (time.Duration, error) {
	if strings.EqualFold(text, "off") {
		return 0, nil
	}
	d, err := time.ParseDuration(text)
	return d, want(err, "off, or a time with its unit, such as 500ms")
}

// parseInstant reads a time into a run: a duration, or 5:10 and 1:05:10 as reports write them.
func parseInstant(text string) (time.Duration, error) {
	parts := strings.Split(text, ":")
	switch len(parts) {
	case 2:
		text = parts[0] + "m" + parts[1] + "s"
	case 3:
		text = parts[0] + "h" + parts[1] + "m" + parts[2] + "s"
	}
	return parseDuration(text)
}

func parseTime(text string) (time.Time, error) {
	at, err := time.Parse(time.RFC3339, text)
	return at.UTC(), want(err, "a time such as 2027-03-01T12:00:00Z")
}

func setShard(s *record.Shard, text string) error {
	index, count, _ := strings.Cut(text, "/")
	var indexErr, countErr error
	s.Index, indexErr = strconv.Atoi(index)
	s.Count, countErr = strconv.Atoi(count)
	if s.Count < 1 {
		countErr = strconv.ErrRange
	}
	return want(errors.Join(indexErr, countErr), "I/N, such as 0/4 for the first of four")
}

// addState replaces the list, which a copy of the options may share. A key that has a comma goes in quotes.
func addState(o *cases.Options, text string) error {
	reader := csv.NewReader(strings.NewReader(text))
	reader.TrimLeadingSpace, reader.LazyQuotes = true, true
	keys, err := reader.Read()
	if err != nil || slices.Contains(keys, "") {
		return errors.New("want KEY,..., such as subject,body")
	}
	o.State = slices.Concat(o.State, keys)
	return nil
}

// addLabel replaces the map, which a copy of the options may share.
func addLabel(o *cases.Options, text string) error {
	question, key, _ := strings.Cut(text, "=")
	question, key = strings.TrimSpace(question), strings.TrimSpace(key)
	if question == "" || key == "" {
		return errors.New("want QUESTION=KEY, such as refund=answer")
	}
	if o.Labels[question] != "" {
		return errors.New("that question has its labels already")
	}
	labels := map[string]string{question: key}
	maps.Copy(labels, o.Labels)
	o.Labels = labels
	return nil
}

// bind replaces the map, which a copy of the options may share.
func bind(o *scenarios.Options, text string) error {
	name, source, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("want NAME=EXPR, such as 'tidy=input.note'")
	}
	bound := map[string]scenarios.Code{}
	maps.Copy(bound, o.Bind)
	bound[strings.TrimSpace(name)], o.Bind = scenarios.Expr(source), bound
	return nil
}

// want replaces a parser's error, which names Go's functions, with what the user should type.
func want(err error, what string) error {
	if err != nil {
		return errors.New("want " + what)
	}
	return nil
}
