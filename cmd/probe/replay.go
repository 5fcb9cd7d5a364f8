package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
)

func replayCommand() *cobra.Command {
	var c harness.ReplayConfig
	var asJSON bool
	f := newRunFlags()
	cmd := &cobra.Command{
		Use:   "replay JOURNAL",
		Short: "Decide again from a journal, under other thresholds, with no calls",
		Example: `  probe --scenario support -n 200 --simulate --journal journal.jsonl
  probe replay journal.jsonl --scenario support --enter 0.9 --exit 0.7
  probe replay journal.jsonl --scenario support --node support.escalate --json`,
		RunE: func(_ *cobra.Command, args []string) error {
			c.Scenario, c.MaxError = f.config.Scenario, f.config.MaxError
			switch {
			case len(args) != 1:
				return errors.New("name one journal to replay: the file that a run's --journal, or huncho, wrote")
			case c.Scenario.Scenario == "":
				return errors.New("--scenario must name the scenario that holds the journal's decisions")
			}
			c.Journal = args[0]
			result, err := harness.ReplayJournal(c)
			if err != nil {
				return err
			}
			if !asJSON {
				return failed(result.WriteText(os.Stdout))
			}
			return failed(present.WriteJSON(os.Stdout, result))
		},
	}
	fs := cmd.Flags()
	f.lend(fs, "Decision", "scenario", "bind")
	fs.Lookup("scenario").Usage = "the built-in's `name` or the file that holds the decision (required)"
	group(fs, "Decision", func() { fs.StringVar(&c.Node, "node", "", "the decision's `id` (the scenario's first)") })
	group(fs, "Thresholds", func() {
		fs.Var(optional(&c.Enter, parseNumber), "enter", "the `threshold` at which the clause enters")
		fs.Var(optional(&c.Exit, parseNumber), "exit", "the `threshold` down to which it holds")
		fs.StringVar(&c.Outcome, "outcome", "", "the clause's `outcome`, if several have thresholds")
	})
	group(fs, "Calibration", func() {
		fs.StringVar(&c.Labels, "labels", "", "a `file` of what turned out true")
		fs.StringVar(&c.Question, "question", "",
			"the `id` of the question that the labels are about (the one they fit)")
		fs.StringVar(&c.Option, "option", "", "of a choice or a score, the `option` whose probability is judged")
	})
	f.lend(fs, "Calibration", "max-error")
	group(fs, resultFlags, func() { fs.BoolVar(&asJSON, "json", false, "print the result as JSON, with every change") })
	return cmd
}
