package main

import (
	"crypto/rand"
	"errors"
	"math/big"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/scenarios"
)

// runFlags are the flags that describe a run, and the Config that they fill. Each is defined only here:
// a command that needs a few borrows them.
type runFlags struct {
	config harness.Config
	set    *pflag.FlagSet
}

const resultFlags = "Results"

func newRunFlags() *runFlags {
	fs := pflag.NewFlagSet("run", pflag.ContinueOnError)
	fs.SortFlags = false
	f := &runFlags{set: fs}
	c := &f.config
	group(fs, "Load", func() { loadFlags(fs, &c.Load) })
	group(fs, "Scenario", func() { scenarioFlags(fs, &c.Scenario) })
	group(fs, "Client", func() { clientFlags(fs, &c.Client) })
	group(fs, "Target", func() { targetFlags(fs, c) })
	group(fs, "Mock", func() { mockFlags(fs, c) })
	group(fs, resultFlags, func() {
		fs.Var(positive(&c.MaxError, parseShare), "max-error",
			"find thresholds to act at, with at most this `share` wrong, like 2%")
		fs.StringArrayVar(&c.Require, "require", nil,
			"exit 1 unless a `gate` like 'calls.p95<800ms' holds (repeatable)")
		fs.BoolVar(&c.ShowStates, "show-states", false, "put the text of wrong, fixed and broken cases in the page")
		fs.StringVar(&c.Out, "out", "", "the `folder` for the results (a new one in probe-results)")
	})
	return f
}

// Flags that are borrowed together.
var (
	caseFlags      = []string{"cases", "questions", "state", "label", "one-based", "zero-based"}
	behaviourFlags = []string{
		"profile", "fail-rate", "latency", "request-limit", "token-limit", "fault",
		"accuracy", "temperature", "repeat-noise",
	}
)

// lend gives a command some of the flags, under a heading of its own. They still fill f.config.
func (f *runFlags) lend(fs *pflag.FlagSet, heading string, names ...string) {
	for _, name := range names {
		fs.AddFlag(f.set.Lookup(name))
		_ = fs.SetAnnotation(name, groupKey, []string{heading}) // the flag exists
	}
}

// lendServerSeed lends --seed to a command that serves the mock, and so draws none.
func (f *runFlags) lendServerSeed(fs *pflag.FlagSet, heading string) {
	f.config.Seed = 1
	f.lend(fs, heading, "seed")
	fs.Lookup("seed").Usage = "fix the answers and the faults by this `number` (1)"
}

// complete returns the Config, with a seed drawn and a new folder named where the flags gave none.
func (f *runFlags) complete(kind string) (harness.Config, error) {
	c := f.config
	c.OnLongWait = noteLongWait
	if !f.set.Changed("seed") {
		if c.Shard.Count > 0 {
			return c, errors.New("--shard needs --seed, so that all the shards follow one schedule")
		}
		// Small enough to retype, and for any reader of JSON to keep exact.
		seed, err := rand.Int(rand.Reader, big.NewInt(1e9))
		if err != nil {
			return c, err
		}
		c.Seed = seed.Uint64()
	}
	if c.Out == "" {
		c.Out = newFolder(kind)
	}
	return c, nil
}

func loadFlags(fs *pflag.FlagSet, l *harness.Load) {
	fs.VarP(positive(&l.Iterations, parseWhole), "iterations", "n",
		"run `N` iterations; alone, all at once (50, or each case once)")
	fs.VarP(positive(&l.Concurrency, parseWhole), "concurrency", "c", "closed loop: keep `N` iterations going")
	fs.Var(positive(&l.Rate, shape.ParseRate), "rate", "open loop: start `R` iterations a second, or 6/m, or 100/h")
	fs.Var(notEmpty(&l.Stages), "stages", "so long at such a rate, in turn: a `list` like 1m:10,30s:120")
	fs.Var(notEmpty(&l.Traffic), "traffic", "replay a capture's `folder`, or follow the times in a log")
	fs.Var(positive(&l.Scale, parseNumber), "scale", "`K` times the traffic's iterations, in the same time and shape")
	fs.Var(parsed(&l.Skip, parseDuration), "skip", "leave out this first `time` of the traffic")
	fs.Var(positive(&l.Duration, parseDuration), "duration",
		"start iterations for this `time`, then let the rest finish")
	fs.StringVar(&l.Arrivals, "arrivals", "", "the open loop's `pattern`: "+strings.Join(shape.Patterns, ", "))
	fs.Var(positive(&l.Deadline, parseDuration), "deadline", "give an iteration up this `time` after it was due")
	fs.Var(parsed(&l.Warmup, parseDuration), "warmup", "leave iterations due in this first `time` out of the figures")
	fs.Var(positive(&l.WorstOver, parseDuration), "worst-over", "look for the worst stretch of this `time` (10s)")
}

func scenarioFlags(fs *pflag.FlagSet, o *scenarios.Options) {
	fs.StringVar(&o.Scenario, "scenario", "", "what an iteration does: a `name` from \"probe scenarios\", or a file")
	fs.StringVar(&o.Cases.Cases, "cases", "", "a `file` of your states and their labels")
	fs.StringVar(&o.Cases.Questions, "questions", "", "a `file` of the questions to ask about the cases")
	fs.Var(into(&o.Cases, addState), "state", "the columns or keys of a case that are sent, as `KEY,...`")
	fs.Var(into(&o.Cases, addLabel), "label",
		"the column or key that labels a question, as `QUESTION=KEY` (repeatable)")
	fs.BoolVar(&o.Cases.OneBased, "one-based", false, "a score label of 1 is the lowest level")
	fs.BoolVar(&o.Cases.ZeroBased, "zero-based", false, "a score label of 0 is the lowest level, though no case has it")
	fs.Var(positive(&o.States, parseWhole), "states", "cycle through `K` inputs (each iteration has its own)")
	fs.Var(positive(&o.Asks, parseWhole), "asks", "stagger: `N` calls in an iteration (8)")
	fs.Var(optional(&o.Spread, parseDuration), "spread", "stagger: the `time` within which its calls come (40ms)")
	fs.Var(optional(&o.Speculative, parseBool), "speculative",
		"ask a whole decision tree in one call; =false for one a level``")
	fs.Lookup("speculative").NoOptDefVal = "true"
	fs.Var(into(o, bind), "bind", "give a $ref an expression, as `NAME=EXPR` (repeatable)")
}

func targetFlags(fs *pflag.FlagSet, c *harness.Config) {
	o := &c.Target
	fs.Var(notEmpty(&o.Target), "target",
		strings.Join(harness.Targets(), ", ")+", or an endpoint's full `URL` (mock)")
	fs.Var(notEmpty(&o.Wire), "wire", "the `name` of the URL's protocol, if its path does not tell: "+
		strings.Join(wire.Names(), ", "))
	fs.StringVar(&o.Model, "model", "", "the model's `name` (the target's usual one)")
	fs.StringVar(&o.KeyEnv, "key-env", "", "the environment `variable` that holds the key")
	fs.StringVar(&o.EnvFile, "env-file", "", "a .env `file` that sets the key's variable")
	fs.StringArrayVar(&o.Headers, "header", nil, "an extra request header: `'Name: value'` (repeatable)")
	fs.StringVar(&o.CA, "ca", "", "a PEM `file` of private certificate authorities to trust")
	fs.BoolVar(&o.HTTP2, "http2", false, "speak HTTP/2 to the target, not HTTP/1.1")
	fs.BoolVar(&o.Preconnect, "preconnect", false, "open the connections before the clock starts")
	fs.Var(positive(&c.MaxCost, parseNumber), "max-cost",
		"stop before spending more than `USD` (1 where the target may bill)")
	fs.Var(optional(&c.Price, parseNumber), "price",
		"`USD` for a million input tokens, where a reply states no cost (Jev's 0.042)")
	fs.BoolVar(&c.Yes, "yes", false, "allow over 100 at once or 20 a second at a named target")
}

func mockFlags(fs *pflag.FlagSet, c *harness.Config) {
	o := &c.Mock
	fs.BoolVar(&c.Simulate, "simulate", false, "run on a virtual clock: no waiting, and exact figures for a seed")
	fs.Var(parsed(&c.Seed, parseSeed), "seed", "fix every random draw by this `number` (drawn and printed)")
	fs.StringVar(&o.Profile, "profile", "", "how the mock behaves: a `name` from \"probe profiles\", or a file")
	fs.Var(optional(&o.FailRate, parseShare), "fail-rate",
		"make this `share` of attempts a 503, in place of the profile's faults")
	fs.Var(optional(&o.Latency, parseDuration), "latency", "fix the mock's `time` to answer")
	fs.Var(optional(&o.RequestLimit, shape.ParseRate), "request-limit", "allow `N` requests a second; 0 for no limit")
	fs.Var(optional(&o.TokenLimit, shape.ParseRate), "token-limit", "allow `N` input tokens a second; 0 for no limit")
	fs.StringArrayVar(&o.Faults, "fault", nil, "add a `fault`, such as 'hang: {rate: 1%}' (repeatable)")
	fs.Var(optional(&o.Accuracy, parseShare), "accuracy", "the `share` of the mock's answers that are right")
	fs.Var(optional(&o.Temperature, parseNumber), "temperature",
		"the mock's miscalibration: at a `T` above 1 it is overconfident")
	fs.Var(optional(&o.RepeatNoise, parseNumber), "repeat-noise",
		"move the mock's probabilities by about this `size` on a repeat")
}

// newFolder names a folder that sorts by time and that no other process will choose.
func newFolder(kind string) string {
	return filepath.Join("probe-results",
		time.Now().Format("20060102-150405")+"-"+kind+"-"+strings.ToLower(rand.Text()[:4]))
}
