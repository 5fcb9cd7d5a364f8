package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/otlp"
	"github.com/jevprobe/probe/harness/prometheus"
)

// outputsFlags returns a function that gives the outputs, once the flags have been parsed.
func outputsFlags(cmd *cobra.Command) func() harness.Outputs {
	var o harness.Outputs
	fs := cmd.Flags()
	fs.StringVar(&o.Journal, "journal", "", "append each decision to this `file`, in huncho's format")
	fs.StringVar(&o.Trace, "trace", "", "write each iteration to this new `file`, in jevchain's format")
	collector := fs.String("otlp", "", "send spans to the OpenTelemetry collector at this `URL`")
	address := fs.String("metrics", "", "serve live Prometheus metrics at `[HOST:]PORT` (on loopback)")
	return func() harness.Outputs {
		if *address != "" {
			announce := func(url string) { fmt.Fprintln(cmd.ErrOrStderr(), "Metrics:", url) }
			o.Plugins = append(o.Plugins, prometheus.Output(*address, announce))
		}
		if *collector != "" {
			o.Plugins = append(o.Plugins, otlp.Output(*collector))
		}
		return o
	}
}
