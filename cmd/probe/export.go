package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
)

func exportCommand() *cobra.Command {
	name := harness.ExportFormats[0].Name
	var formats strings.Builder
	for _, f := range harness.ExportFormats {
		fmt.Fprintf(&formats, "\n  %-8s %s", f.Name, f.About)
	}
	cmd := &cobra.Command{
		Use:   "export DIR...",
		Short: "Write a run's calls or answers for other tools",
		Long: "It writes the run in DIR, or in the folders of all its shards, to standard output.\n\n" +
			"Formats:" + formats.String(),
		Example: `  probe --simulate --out results
  probe export results --format answers > answers.csv
  probe export results --format vegeta | vegeta report`,
		RunE: func(_ *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				return errors.New("name the folder of the run to export, such as one in probe-results")
			}
			if err := checkRuns(dirs); err != nil {
				return err
			}
			warnings, err := harness.Export(os.Stdout, name, dirs...)
			for _, warning := range warnings {
				fmt.Fprintln(os.Stderr, warning)
			}
			return err
		},
	}
	cmd.Flags().Var(notEmpty(&name), "format", "the `name` of one of the formats above ("+name+")")
	return cmd
}
