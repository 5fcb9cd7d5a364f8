package main

import (
	"errors"
	"maps"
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
	fs.BoolVar(&o.OneBased, "one-based", false, "a score label of 1 is the lowest level")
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
