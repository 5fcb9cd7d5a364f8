package main

import (
	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/shape"
)

func capacityCommand() *cobra.Command {
	f := newRunFlags()
	var c harness.CapacityConfig
	var out planOutput
	cmd := &cobra.Command{
		Use:   "capacity",
		Short: "Find the highest rate that meets --require, and what gives way above it",
		Long: `It doubles the rate until a step fails, then steps down until a far longer run surely holds.
The default scenario is tribunal.`,
		Example: `  probe capacity --simulate --require 'calls.p95<800ms'
  probe capacity --target vercel --max-rate 5 --require 'calls.p95<1s' --dry-run`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if c.Config, err = f.complete("capacity"); err != nil {
				return err
			}
			c.Config.Target.KeyOptional, c.Progress = out.dryRun, bar.studyCallback("about")
			if c.Config.Simulate {
				collectLess(170)
			}
			return out.printSearch(send(cmd.Context(), out, harness.PrepareCapacity, c, describeStudy))
		},
	}
	fs := cmd.Flags()
	group(fs, "Load", func() {
		fs.Var(positive(&c.MaxRate, shape.ParseRate), "max-rate",
			"try at most `R` iterations a second (2000 on the mock; else required)")
	})
	fs.AddFlagSet(f.set)
	out.flags(cmd)
	fs.Lookup("iterations").Hidden, fs.Lookup("concurrency").Hidden = true, true
	fs.Lookup("stages").Hidden = true
	fs.Lookup("scale").Usage = "start the search at `K` times the traffic (1)"
	fs.Lookup("rate").Usage = "start the search at `R` iterations a second (5)"
	fs.Lookup("duration").Usage = "a short step's `time` (30s); long ones last 10 times that or more"
	fs.Lookup("require").Usage = "each step must meet a `gate` like 'calls.p95<800ms' (repeatable)"
	fs.Lookup("arrivals").Usage = "each step's `pattern`: poisson (the default) or constant"
	return cmd
}
