package main

import (
	"slices"

	"github.com/spf13/pflag"
)

// A givenFlag is one use of a flag, as it was typed.
type givenFlag struct {
	*pflag.Flag
	text string
}

type recordedValue struct {
	pflag.Value
	record func(string)
}

func (v recordedValue) Set(text string) error {
	v.record(text)
	return v.Value.Set(text)
}

// recordFlags keeps every use of the flags, in order.
func recordFlags(fs *pflag.FlagSet) *[]givenFlag {
	var given []givenFlag
	fs.VisitAll(func(f *pflag.Flag) {
		f.Value = recordedValue{f.Value, func(text string) { given = append(given, givenFlag{f, text}) }}
		if f.DefValue == "[]" {
			f.DefValue = "" // the help knows this as zero only in pflag's own types
		}
	})
	return &given
}

// givenBeyond names a flag that was given though it is not allowed, so that one that changes nothing does not seem to.
func givenBeyond(fs *pflag.FlagSet, allowed ...string) (name string) {
	fs.Visit(func(f *pflag.Flag) {
		if !slices.Contains(allowed, f.Name) {
			name = f.Name
		}
	})
	return name
}
