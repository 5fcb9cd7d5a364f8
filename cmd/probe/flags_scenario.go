package main

import (
	"encoding/csv"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/scenarios"
)

func scenarioFlags(fs *pflag.FlagSet, o *scenarios.Options) {
	fs.StringVar(&o.Scenario, "scenario", o.Scenario, "what an iteration does: a `name` from \"probe scenarios\", or a file")
	casesFlags(fs, &o.Cases)
	fs.Var(positive(&o.States, parseWhole), "states", "cycle through `K` inputs (each iteration has its own)")
	fs.Var(positive(&o.Asks, parseWhole), "asks", "stagger: `N` calls in an iteration (8)")
	fs.Var(optional(&o.Spread, parseDuration), "spread", "stagger: the `time` within which its calls come (40ms)")
	fs.Var(optional(&o.Speculative, parseBool), "speculative", "ask a whole decision tree in one call; =false for one a level``")
	fs.Lookup("speculative").NoOptDefVal = "true"
	bindFlag(fs, o)
}

func casesFlags(fs *pflag.FlagSet, o *cases.Options) {
	fs.StringVar(&o.Cases, "cases", "", "a `file` of your states and their labels")
	fs.StringVar(&o.Questions, "questions", "", "a `file` of the questions to ask about the cases")
	fs.Var(&value{set: func(text string) error { return addState(o, text) }}, "state",
		"the columns or keys of a case that are sent, as `KEY,...`")
	fs.Var(&value{set: func(text string) error { return addLabel(o, text) }}, "label",
		"the column or key that labels a question, as `QUESTION=KEY` (repeatable)")
	fs.BoolVar(&o.OneBased, "one-based", false, "a score label of 1 is the lowest level")
	fs.BoolVar(&o.ZeroBased, "zero-based", false, "a score label of 0 is the lowest level, though no case has it")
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

func bindFlag(fs *pflag.FlagSet, o *scenarios.Options) {
	fs.Var(&value{set: func(text string) error { return bind(o, text) }}, "bind", "give a $ref an expression, as `NAME=EXPR` (repeatable)")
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
