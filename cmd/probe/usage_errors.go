package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/internal/document"
)

// explainFlagError adds to an unknown flag the one that was probably meant.
func explainFlagError(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	// A long flag typed with one dash arrives as a run of short ones.
	typed, _, _ := strings.Cut(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), "=")
	if hint := document.Suggest("--"+typed, names); strings.HasPrefix(hint, "did you mean") && len(typed) > 2 {
		return fmt.Errorf("%w; %s", err, hint)
	}
	return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
}

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("%q is neither a command nor a flag; see \"%s --help\"", args[0], cmd.CommandPath())
}
