package main

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
)

func captureCommand() *cobra.Command {
	c := harness.CaptureConfig{Listen: "127.0.0.1:8788"}
	f := newRunFlags()
	var out output
	cmd := &cobra.Command{
		Use:   "capture",
		Short: "Watch your application's own calls, and keep them as traffic",
		Long: `Give your application the base URL that this prints, use it, and press Ctrl-C.
Every request goes on to the target unchanged, with the application's own key.`,
		Example: `  probe capture --out app
  probe capture --target vercel --duration 10m --require 'calls.p95<800ms'
  probe capture --target vercel --fault 'outage: {from: 30s, for: 10s}'`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			given := f.config
			c.Target, c.Mock, c.Seed, c.Price = given.Target, given.Mock, given.Seed, given.Price
			c.WorstOver, c.Require, c.Out = given.Load.WorstOver, given.Require, cmp.Or(given.Out, newFolder("capture"))
			var counts liveCounts
			c.Progress = counts.show
			c.Ready = func(url string, run record.Run) { greetCapture(out.remarks(), url, run) }
			c.Unwritten = func(err error) {
				fmt.Fprintf(os.Stderr, "\nWarning: calls still pass, but are no longer kept: %v\n", err)
			}
			result, err := harness.Capture(cmd.Context(), c)
			counts.clear()
			err = out.printRun(result, err)
			if result != nil && result.Dir != "" && result.Summary.Calls.Total > result.Summary.Capture.Unreadable {
				fmt.Fprintf(out.remarks(), "Next:   probe compare --traffic %s --scale 10 --simulate\n", result.Dir)
			}
			return err
		},
	}
	fs := cmd.Flags()
	group(fs, "Proxy", func() {
		fs.Var(notEmpty(&c.Listen), "listen",
			"the loopback `address` to serve at; port 0 is any free one ("+c.Listen+")")
		fs.Var(positive(&c.Duration, parseDuration), "duration", "end after this `time`, and not at Ctrl-C alone")
		fs.Var(notEmpty(&c.GroupBy), "group-by",
			"the `header` that is equal for calls that belong together (traceparent)")
		fs.BoolVar(&c.KeepStates, "keep-states", false, "keep each state's text, and not just a hash and its size")
	})
	f.lend(fs, "Target", "target", "wire", "ca", "price")
	const mockHeading = "Mock (its faults and limits work in front of any target)"
	f.lendServerSeed(fs, mockHeading)
	f.lend(fs, mockHeading, behaviourFlags...)
	f.lend(fs, resultFlags, "worst-over", "require", "out")
	group(fs, resultFlags, func() { out.flags(cmd) })
	return cmd
}

func greetCapture(w io.Writer, url string, run record.Run) {
	target := run.Target.Name
	if run.Target.Profile != "" {
		target = "the mock (profile " + run.Target.ProfileLabel() + "), whose answers are not Jev's"
	}
	fmt.Fprintf(w, "Capturing at %s, in front of %s.\n\n", url, present.Plain(target))
	fmt.Fprintf(w, sdkSettings+"Plain HTTP            POST %[1]s/v1/evaluate\n\n", url, "", "")
	fmt.Fprint(w, "Use the application, then press Ctrl-C.\n\n")
}
