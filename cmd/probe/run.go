package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
)

func runCommand() *cobra.Command {
	f := newRunFlags()
	var out planOutput
	var outputs func() harness.Outputs
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Fire a scenario and report (the default command)",
		Example: `  probe -n 50                                                    # 50 at once, at the built-in mock
  probe --scenario tribunal --rate 10 --duration 1h --simulate   # an hour's load in a moment
  probe --cases cases.jsonl --questions questions.yaml --target vercel --dry-run`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			config, err := f.complete("run")
			if err != nil {
				return err
			}
			config.Outputs = outputs()
			config.Target.KeyOptional = out.dryRun
			bar := newProgress(cmd.ErrOrStderr())
			config.Progress = bar.callback()
			plan, err := prepare(cmd.Context(), harness.Prepare, config)
			if err != nil {
				return err
			}
			if proceed, err := announce(cmd, out, plan, describeRun); !proceed {
				return err
			}
			result, err := plan.Run(cmd.Context())
			bar.clear()
			return errors.Join(err, out.print(cmd, result))
		},
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	fs.AddFlagSet(f.set)
	out.flags(cmd)
	group(fs, "Journal, traces and metrics", func() { outputs = outputsFlags(cmd) })
	group(fs, "Many machines", func() { shardFlags(fs, &f.config.Shard) })
	return cmd
}
