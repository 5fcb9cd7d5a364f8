package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/scenarios"
)

func scenariosCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "scenarios [NAME]",
		Short:     "List the built-in scenarios, or print one to start from",
		Example:   "  probe scenarios\n  probe scenarios tribunal > mine.yaml\n  probe --scenario mine.yaml",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: scenarios.Builtins(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listScenarios(cmd.OutOrStdout())
			}
			b, err := scenarios.FindBuiltin(args[0])
			if err != nil {
				return err
			}
			_, err = cmd.OutOrStdout().Write(b.Text)
			return err
		},
	}
}

func listScenarios(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, name := range scenarios.Builtins() {
		b, err := scenarios.FindBuiltin(name)
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\n", b.Name, b.Description)
	}
	return table.Flush()
}
