package main

import (
	"errors"
	"maps"
	"strings"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/scenarios"
)

func scenarioFlags(fs *pflag.FlagSet, o *scenarios.Options) {
	fs.StringVar(&o.Scenario, "scenario", o.Scenario, "a built-in's `name` (see probe scenarios) or a file")
	fs.StringVar(&o.Cases.Cases, "cases", "", "a `file` of your states and their labels")
	fs.StringVar(&o.Cases.Questions, "questions", "", "a `file` of the questions to ask about the cases")
	fs.BoolVar(&o.Cases.OneBased, "one-based", false, "a score label of 1 is the lowest level")
	fs.Var(positive(&o.States, parseWhole), "states", "cycle through `K` inputs (each iteration has its own)")
	fs.Var(positive(&o.Asks, parseWhole), "asks", "stagger: `N` calls in an iteration (8)")
	fs.Var(optional(&o.Spread, parseDuration), "spread", "stagger: the `time` within which its calls come (40ms)")
	fs.Var(optional(&o.Speculative, parseBool), "speculative", "ask a whole decision tree in one call (a `bool`)")
	fs.Lookup("speculative").NoOptDefVal = "true"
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
