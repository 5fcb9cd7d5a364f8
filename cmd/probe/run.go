package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/otlp"
	"github.com/jevprobe/probe/harness/prometheus"
)

func runCommand() *cobra.Command {
	f := newRunFlags()
	var out planOutput
	var collector, metrics string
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
			if metrics != "" {
				announce := func(url string) { fmt.Fprintln(os.Stderr, "Metrics:", url) }
				config.Outputs.Plugins = append(config.Outputs.Plugins, prometheus.Output(metrics, announce))
			}
			if collector != "" {
				config.Outputs.Plugins = append(config.Outputs.Plugins, otlp.Output(collector))
			}
			config.Target.KeyOptional, config.Progress = out.dryRun, bar.callback()
			return out.printRun(send(cmd.Context(), out, harness.Prepare, config, describeRun))
		},
	}
	fs, c := cmd.Flags(), &f.config
	fs.AddFlagSet(f.set)
	out.flags(cmd)
	group(fs, "Journal, traces and metrics", func() {
		fs.StringVar(&c.Outputs.Journal, "journal", "", "append each decision to this `file`, in huncho's format")
		fs.StringVar(&c.Outputs.Trace, "trace", "", "write each iteration to this new `file`, in jevchain's format")
		fs.StringVar(&collector, "otlp", "", "send spans to the OpenTelemetry collector at this `URL`")
		fs.StringVar(&metrics, "metrics", "", "serve live Prometheus metrics at `[HOST:]PORT` (on loopback)")
	})
	group(fs, "Many machines", func() {
		fs.Var(into(&c.Shard, setShard), "shard", "run only share `I/N` of the iterations, I from 0")
		fs.Var(parsed(&c.Shard.StartAt, parseTime), "start-at",
			"wait until this `time` (RFC 3339), so that shards start together")
	})
	return cmd
}
