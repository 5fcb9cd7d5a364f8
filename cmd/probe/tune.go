package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/harness"
)

func tuneCommand() *cobra.Command {
	f := newRunFlags()
	given := recordFlags(f.set)
	var out output
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Find the cheapest client settings that meet --require, as code to paste",
		Long: `It searches the batch window, attempts, back-off, timeout, in-flight limit and hedge in simulation.
--retry names your client, and the other client flags are your settings today.
The default scenario is stagger.`,
		Example: `  probe tune --retry typesafe-sdk --scenario parity -n 500 --fail-rate 10% --require 'calls.p95<2s'`,
		Args:    noArguments,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			c := harness.TuneConfig{SameTick: f.set.Changed("batch-window"), Progress: bar.studyCallback("about")}
			if c.Config, err = f.complete("tune"); err != nil {
				return err
			}
			if err := passOn(&c, *given); err != nil {
				return err
			}
			collectLess(400)
			result, err := harness.Tune(cmd.Context(), c)
			bar.clear()
			if result == nil {
				return err
			}
			return errors.Join(err, out.printStudy(result.Tuning, result.Dir))
		},
	}
	fs := cmd.Flags()
	fs.AddFlagSet(f.set)
	group(fs, resultFlags, func() { out.flags(cmd) })
	fs.VisitAll(func(flag *pflag.Flag) { flag.Hidden = needsTarget(flag) || flag.Name == "simulate" })
	fs.Lookup("show-states").Hidden = true
	fs.Lookup("require").Usage = "the settings must meet a `gate` like 'calls.p95<800ms' (repeatable)"
	return cmd
}

// needsTarget reports whether a flag means nothing in a tuning.
func needsTarget(f *pflag.Flag) bool {
	useful := slices.Contains([]string{"price", "model"}, f.Name)
	return headingOf(f) == "Target" && !useful || f.Name == "max-error"
}

// passOn keeps the flags that the live comparison needs too.
func passOn(c *harness.TuneConfig, given []givenFlag) error {
	for _, g := range given {
		typed := struct{ Name, Value string }{g.Name, g.text}
		if g.NoOptDefVal != "" { // a switch takes no word after it
			typed.Name, typed.Value = g.Name+"="+g.text, ""
		}
		switch {
		case g.Name == "target", g.Name == "out", g.Name == "seed", g.Name == "simulate":
		case needsTarget(g.Flag):
			return fmt.Errorf("--%s cannot go with tune, which only simulates", g.Name)
		case headingOf(g.Flag) == "Mock":
			c.MockFlags = append(c.MockFlags, typed)
		case headingOf(g.Flag) != "Client":
			c.Flags = append(c.Flags, typed)
		}
	}
	return nil
}
