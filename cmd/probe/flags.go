package main

import (
	"crypto/rand"
	"errors"
	"math/big"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/harness"
)

// runFlags are the flags that describe a run, and the Config that they fill.
type runFlags struct {
	config harness.Config
	set    *pflag.FlagSet
}

func newRunFlags() *runFlags {
	f := &runFlags{set: pflag.NewFlagSet("run", pflag.ContinueOnError)}
	c := &f.config
	f.set.SortFlags = false
	group(f.set, "Load", func() { loadFlags(f.set, &c.Load) })
	group(f.set, "Scenario", func() { scenarioFlags(f.set, &c.Scenario) })
	group(f.set, "Client", func() { clientFlags(f.set, &c.Client) })
	group(f.set, "Target", func() {
		targetFlags(f.set, &c.Target)
		f.set.Var(positive(&c.MaxCost, parseNumber), "max-cost", "stop before spending more than `USD` (1 where the target may bill)")
		priceFlag(f.set, &c.Price)
		f.set.BoolVar(&c.Yes, "yes", false, "allow over 100 at once or 20 a second at a named target")
	})
	group(f.set, "Mock", func() {
		f.set.BoolVar(&c.Simulate, "simulate", false, "run on a virtual clock: no waiting, and exact figures for a seed")
		f.set.Var(parsed(&c.Seed, parseSeed), "seed", "fix every random draw by this `number` (drawn and printed)")
		mockFlags(f.set, &c.Mock)
	})
	group(f.set, resultFlags, func() {
		maxErrorFlag(f.set, &c.MaxError)
		requireFlag(f.set, &c.Require)
		showStatesFlag(f.set, &c.ShowStates)
		outFlag(f.set, &c.Out)
	})
	return f
}

const resultFlags = "Results"

func outFlag(fs *pflag.FlagSet, dir *string) {
	fs.StringVar(dir, "out", "", "the `folder` for the results (a new one in probe-results)")
}

func priceFlag(fs *pflag.FlagSet, price **float64) {
	fs.Var(optional(price, parseNumber), "price",
		"`USD` for a million input tokens, where a reply states no cost (Jev's 0.042)")
}

func requireFlag(fs *pflag.FlagSet, require *[]string) {
	fs.StringArrayVar(require, "require", nil, "exit 1 unless a `gate` like 'calls.p95<800ms' holds (repeatable)")
}

func showStatesFlag(fs *pflag.FlagSet, show *bool) {
	fs.BoolVar(show, "show-states", false, "put the text of wrong, fixed and broken cases in the page")
}

func maxErrorFlag(fs *pflag.FlagSet, maxError *float64) {
	fs.Var(positive(maxError, parseShare), "max-error",
		"find thresholds to act at, with at most this `share` wrong, like 2%")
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
