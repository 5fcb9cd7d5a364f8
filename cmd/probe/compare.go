package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/reports/compare"
)

// storedFlags are those that mean something for stored results.
var storedFlags = append([]string{
	"by", "fail-on", "max-error", "require", "out", "json", "markdown", "show-states", "scenario",
}, caseFlags...)

func compareCommand() *cobra.Command {
	f := newRunFlags()
	var c harness.CompareConfig
	var out planOutput
	var vary []string
	var failOn string
	var together bool
	cmd := &cobra.Command{
		Use:   "compare [BASELINE_DIR OTHER_DIR]",
		Short: "Vary settings and say which to use, or compare two stored results",
		Long: `Each variant runs once in every round, and the first is the baseline. Without --vary, it compares
batching off with windows of 0, 5, 20 and 50 ms. The default scenario is stagger.`,
		Example: `  probe compare --simulate
  probe compare --simulate --vary batch-window=off,0,20ms --vary max-in-flight=8,32
  probe compare --simulate --seed 1 --vary batch-window=20ms --out main
  probe compare --simulate --seed 1 --vary batch-window=50ms --out branch
  probe compare main branch --fail-on worse`,
		Args: func(_ *cobra.Command, dirs []string) error {
			if len(dirs) != 0 && len(dirs) != 2 {
				return fmt.Errorf("compare takes two results' folders or none, not %d; settings go in --vary FLAG=a,b,c",
					len(dirs))
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, dirs []string) error {
			base, err := f.complete("compare")
			if err != nil {
				return err
			}
			c.Out, c.FailOn = base.Out, compare.Judgement(strings.ToLower(failOn))
			if len(dirs) == 2 {
				name := givenBeyond(cmd.Flags(), storedFlags...)
				if name != "" {
					return fmt.Errorf("--%s cannot go with stored results, which are not run again", name)
				}
				c.MaxError, c.ShowStates, c.Scenario = base.MaxError, base.ShowStates, base.Scenario
				baseline, other := harness.FolderOf(dirs[0]).Source, harness.FolderOf(dirs[1]).Source
				return out.printComparison(harness.CompareStored(c.Judging, base.Require, baseline, other))
			}
			base.Target.KeyOptional = out.dryRun
			if c.Variants, err = variants(base, f.set, vary, together); err != nil {
				return err
			}
			c.Progress = bar.studyCallback("up to")
			return out.printComparison(send(cmd.Context(), out, harness.PrepareCompare, c, describeStudy))
		},
	}
	fs := cmd.Flags()
	group(fs, "Comparison", func() {
		fs.StringArrayVar(&vary, "vary", nil, "try a run flag at each value: `FLAG=a,b,c` (several make a grid)")
		fs.BoolVar(&together, "together", false,
			"no grid: try the first values of every --vary, then the second, and so on")
		fs.Var(positive(&c.Rounds, parseWhole), "rounds",
			"run each variant `N` times (10, or one pass if only questions or model vary)")
		fs.StringSliceVar(&c.By, "by", nil,
			"after success and answers, judge by these `metrics` (iterations.p50,iterations.p95)")
		fs.StringVar(&failOn, "fail-on", "", "exit 1 on this `verdict`: worse (or changed), or inconclusive too")
	})
	fs.AddFlagSet(f.set)
	out.flags(cmd)
	fs.Lookup("require").Usage = "recommend only what meets a `gate` like 'calls.p95<800ms' (repeatable)"
	return cmd
}
