package main

import (
	"errors"
	"fmt"

	json "github.com/goccy/go-json"
	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
)

func runCommand() *cobra.Command {
	f := newRunFlags()
	var out output
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Fire a scenario and report (the default command)",
		Example: `  probe -n 50                                                    # 50 at once, at the built-in mock
  probe --scenario tribunal --rate 10 --duration 1h --simulate   # an hour's load in a moment
  probe --cases cases.jsonl --questions questions.json --target vercel --dry-run`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := f.complete("run")
			if err != nil {
				return err
			}
			config.Target.KeyOptional = dryRun
			bar := newProgress(cmd.ErrOrStderr())
			config.Progress = bar.callback()
			plan, err := harness.Prepare(config)
			if err != nil {
				return err
			}
			if dryRun {
				return printDryRun(cmd, plan, out.json)
			}
			if err := plan.Allowed(); err != nil {
				return err
			}
			if !config.Target.IsMock() {
				printEstimate(cmd.ErrOrStderr(), plan.Estimate())
			}
			result, err := plan.Run(cmd.Context())
			bar.clear()
			return errors.Join(err, out.print(cmd, result))
		},
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	fs.AddFlagSet(f.set)
	group(fs, resultFlags, func() {
		out.flags(cmd)
		fs.BoolVar(&dryRun, "dry-run", false, "print the plan and its cost, and send nothing")
	})
	group(fs, "Journal, traces and metrics", func() { outputsFlags(cmd, &f.config.Outputs) })
	group(fs, "Many machines", func() { shardFlags(fs, &f.config.Shard) })
	return cmd
}

func printDryRun(cmd *cobra.Command, plan *harness.Plan, asJSON bool) error {
	if err := plan.Allowed(); err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "Note:", err)
	}
	if asJSON {
		return json.NewEncoder(cmd.OutOrStdout()).Encode(plan.Estimate())
	}
	printEstimate(cmd.OutOrStdout(), plan.Estimate())
	fmt.Fprintln(cmd.OutOrStdout(), "Dry run: nothing was sent.")
	return nil
}
