package main

import (
	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
)

func mockFlags(fs *pflag.FlagSet, o *mockgateway.Options) {
	fs.StringVar(&o.Profile, "profile", o.Profile, "how the mock behaves: a `name` from \"probe profiles\", or a file")
	fs.Var(optional(&o.FailRate, parseShare), "fail-rate", "make this `share` of attempts a 503, in place of the profile's faults")
	fs.Var(optional(&o.Latency, parseDuration), "latency", "fix the mock's `time` to answer")
	fs.Var(optional(&o.RequestLimit, shape.ParseRate), "request-limit", "allow `N` requests a second; 0 for no limit")
	fs.Var(optional(&o.TokenLimit, shape.ParseRate), "token-limit", "allow `N` input tokens a second; 0 for no limit")
	fs.StringArrayVar(&o.Faults, "fault", o.Faults, "add a `fault`, such as 'hang: {rate: 1%}' (repeatable)")
	fs.Var(optional(&o.Accuracy, parseShare), "accuracy", "the `share` of the mock's answers that are right")
	fs.Var(optional(&o.Temperature, parseNumber), "temperature", "the mock's miscalibration: at a `T` above 1 it is overconfident")
	fs.Var(optional(&o.RepeatNoise, parseNumber), "repeat-noise", "move the mock's probabilities by about this `size` on a repeat")
}

func serverSeedFlag(fs *pflag.FlagSet, seed *uint64) {
	fs.Var(parsed(seed, parseSeed), "seed", "fix the answers and the faults by this `number` (1)")
}
