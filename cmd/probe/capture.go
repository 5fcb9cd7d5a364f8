package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
)

func captureCommand() *cobra.Command {
	c := harness.CaptureConfig{Listen: "127.0.0.1:8788", Seed: 1}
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
			if c.Out == "" {
				c.Out = newFolder("capture")
			}
			counts := newLiveCounts(cmd.ErrOrStderr())
			c.Progress = counts.show
			c.Ready = func(url string, run record.Run) { greetCapture(out.remarks(cmd), url, run) }
			c.Unwritten = func(err error) {
				fmt.Fprintf(cmd.ErrOrStderr(), "\nWarning: calls still pass, but are no longer kept: %v\n", err)
			}
			result, err := harness.Capture(cmd.Context(), c)
			counts.clear()
			err = errors.Join(err, out.print(cmd, result))
			if result != nil && result.Dir != "" && result.Summary.Calls.Total > result.Summary.Capture.Unreadable {
				fmt.Fprintf(out.remarks(cmd), "Next:   probe compare --traffic %s --scale 10 --simulate\n", result.Dir)
			}
			return err
		},
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	group(fs, "Proxy", func() {
		fs.Var(notEmpty(&c.Listen), "listen", "the loopback `address` to serve at; port 0 is any free one ("+c.Listen+")")
		fs.Var(positive(&c.Duration, parseDuration), "duration", "end after this `time`, and not at Ctrl-C alone")
		fs.Var(notEmpty(&c.GroupBy), "group-by", "the `header` that is equal for calls that belong together (traceparent)")
		fs.BoolVar(&c.KeepStates, "keep-states", false, "keep each state's text, and not just a hash and its size")
	})
	group(fs, "Target", func() {
		all := pflag.NewFlagSet("", pflag.ContinueOnError)
		targetFlags(all, &c.Target)
		for _, name := range []string{"target", "wire", "ca"} {
			fs.AddFlag(all.Lookup(name))
		}
		priceFlag(fs, &c.Price)
	})
	group(fs, "Mock (its faults and limits work in front of any target)", func() {
		serverSeedFlag(fs, &c.Seed)
		mockFlags(fs, &c.Mock)
	})
	group(fs, resultFlags, func() {
		worstOverFlag(fs, &c.WorstOver)
		requireFlag(fs, &c.Require)
		outFlag(fs, &c.Out)
		out.flags(cmd)
	})
	return cmd
}

func greetCapture(w io.Writer, url string, run record.Run) {
	target := run.Target.Name
	if run.Target.Profile != "" {
		target = "the mock (profile " + run.Target.ProfileLabel() + "), whose answers are not Jev's"
	}
	fmt.Fprintf(w, captureGreeting, url, present.Plain(target))
}

const captureGreeting = `Capturing at %[1]s, in front of %[2]s.

AI SDK                createGateway({ baseURL: "%[1]s/v4/ai" })
                      For models named by a string, assign that to globalThis.AI_SDK_DEFAULT_PROVIDER.
@ai-sdk/typesafe-ai   createTypeSafeAi({ baseURL: "%[1]s/v1" })
TypeSafe SDK          TYPESAFE_BASE_URL=%[1]s
  as through Vercel   TYPESAFE_BASE_URL=%[1]s/typesafe
OpenRouter SDK        openRouter.alpha.decisions.create(request, { serverURL: "%[1]s" })
Plain HTTP            POST %[1]s/v1/evaluate

Use the application, then press Ctrl-C.

`
