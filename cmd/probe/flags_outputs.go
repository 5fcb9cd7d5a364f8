package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
)

func outputsFlags(cmd *cobra.Command, o *harness.Outputs) {
	fs := cmd.Flags()
	fs.StringVar(&o.Journal, "journal", "", "append each decision to this `file`, in huncho's format")
	fs.StringVar(&o.Trace, "trace", "", "write each iteration to this new `file`, in jevchain's format")
	fs.StringVar(&o.OTLP, "otlp", "", "send spans to the OpenTelemetry collector at this `URL`")
	fs.StringVar(&o.Metrics, "metrics", "", "serve live Prometheus metrics at `[HOST:]PORT` (on loopback)")
	o.OnMetrics = func(url string) { fmt.Fprintln(cmd.ErrOrStderr(), "Metrics:", url) }
}
