package main

import (
	"time"

	"strings"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/shape"
)

func loadFlags(fs *pflag.FlagSet, l *harness.Load) {
	fs.VarP(positive(&l.Iterations, parseWhole), "iterations", "n",
		"run `N` iterations; alone, all at once (50, or each case once)")
	fs.VarP(positive(&l.Concurrency, parseWhole), "concurrency", "c", "closed loop: keep `N` iterations going")
	fs.Var(positive(&l.Rate, shape.ParseRate), "rate", "open loop: start `R` iterations a second, or 6/m, or 100/h")
	fs.Var(notEmpty(&l.Stages), "stages", "so long at such a rate, in turn: a `list` like 1m:10,30s:120")
	fs.Var(notEmpty(&l.Traffic), "traffic", "replay a capture's `folder`, or follow the times in a log")
	fs.Var(positive(&l.Scale, parseNumber), "scale", "`K` times the traffic's iterations, in the same time and shape")
	fs.Var(positive(&l.Duration, parseDuration), "duration",
		"start iterations for this `time`, then let the rest finish")
	fs.StringVar(&l.Arrivals, "arrivals", "", "the open loop's `pattern`: "+strings.Join(shape.Patterns, ", "))
	fs.Var(positive(&l.Deadline, parseDuration), "deadline", "give an iteration up this `time` after it was due")
	fs.Var(parsed(&l.Warmup, parseDuration), "warmup", "leave iterations due in this first `time` out of the figures")
	worstOverFlag(fs, &l.WorstOver)
}

func worstOverFlag(fs *pflag.FlagSet, over *time.Duration) {
	fs.Var(positive(over, parseDuration), "worst-over", "look for the worst stretch of this `time` (10s)")
}
