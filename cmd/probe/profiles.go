package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/mockgateway"
)

func profilesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "profiles [NAME]",
		Short: "List the mock's built-in profiles, or print one",
		Example: `  probe profiles
  probe profiles outage > bad-day.yaml`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: mockgateway.Profiles(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return listProfiles(cmd.OutOrStdout())
			}
			text, err := mockgateway.ProfileFile(args[0])
			if err == nil {
				_, err = cmd.OutOrStdout().Write(text)
			}
			return err
		},
	}
}

func listProfiles(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, name := range mockgateway.Profiles() {
		p, err := mockgateway.Options{Profile: name}.Resolve("")
		if err != nil {
			return err
		}
		fmt.Fprintf(table, "%s\t%s\n", p.Name, p.About)
	}
	return table.Flush()
}
