package main

import (
	"fmt"
	"os"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/scenarios"
)

func scenariosCommand() *cobra.Command {
	return listing(&cobra.Command{
		Use:       "scenarios [NAME]",
		Short:     "List the built-in scenarios, or print one to start from",
		Example:   "  probe scenarios\n  probe scenarios tribunal > mine.yaml\n  probe --scenario mine.yaml --simulate",
		ValidArgs: scenarios.Builtins(),
	}, scenarios.FindBuiltin)
}

func profilesCommand() *cobra.Command {
	return listing(&cobra.Command{
		Use:       "profiles [NAME]",
		Short:     "List the mock's built-in profiles, or print one to start from",
		Example:   "  probe profiles\n  probe profiles outage > bad-day.yaml\n  probe --profile bad-day.yaml --rate 5 --duration 2m --simulate",
		ValidArgs: profile.Names(),
	}, func(name string) (string, []byte, error) {
		text, err := profile.File(name)
		if err != nil {
			return "", nil, err
		}
		p, err := profile.Load(name)
		if err != nil {
			return "", nil, err
		}
		return p.About, text, nil
	})
}

// listing makes cmd list its ValidArgs, or print the file of the one that it is given.
func listing(cmd *cobra.Command, find func(name string) (about string, file []byte, err error)) *cobra.Command {
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if len(args) > 1 {
			return fmt.Errorf("%s prints one at a time; give one name, or none for the list", cmd.Name())
		}
		if len(args) == 1 {
			_, file, err := find(args[0])
			if err == nil {
				_, err = os.Stdout.Write(file)
			}
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		for _, name := range cmd.ValidArgs {
			about, _, err := find(name)
			if err != nil {
				return err
			}
			fmt.Fprintf(table, "%s\t%s\n", name, about)
		}
		return table.Flush()
	}
	return cmd
}
