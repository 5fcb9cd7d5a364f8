package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
)

// explainFlagError adds to the parser's error what to type instead.
func explainFlagError(cmd *cobra.Command, err error) error {
	name := withOneDash(cmd.Flags(), os.Args[1:])
	if name != "" {
		return fmt.Errorf("-%s needs two dashes; did you mean \"--%[1]s\"?", name)
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		_, usage := pflag.UnquoteUsage(missing.GetFlag())
		return fmt.Errorf("--%s needs a value: %s", missing.GetFlag().Name, usage)
	}
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		why := bad.Unwrap()
		if bad.GetFlag().Value.Type() == "bool" {
			why = errors.New("give the flag alone, or with =true or =false")
		}
		return fmt.Errorf("%s is %.60q: %w", bothNames(bad.GetFlag()), bad.GetValue(), why)
	}
	hint := seeHelp(cmd)
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		typed, _, _ := strings.Cut(cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName()), "=")
		hint = cmp.Or(ownersOf(cmd.Root(), typed), nearestFlag(cmd.Flags(), typed), hint)
	}
	return fmt.Errorf("%w; %s", err, hint)
}

// withOneDash finds a long flag that was typed as a short one, which the parser takes for a run of letters.
func withOneDash(fs *pflag.FlagSet, args []string) string {
	for _, arg := range args {
		arg, _, _ = strings.Cut(arg, "=")
		if name, ok := strings.CutPrefix(arg, "-"); ok && fs.Lookup(name) != nil {
			return name
		}
	}
	return ""
}

func bothNames(f *pflag.Flag) string {
	if f.Shorthand == "" {
		return "--" + f.Name
	}
	return "-" + f.Shorthand + ", --" + f.Name
}

// ownersOf names the commands that have a flag, if any does.
func ownersOf(root *cobra.Command, flag string) string {
	var owners []string
	for _, cmd := range root.Commands() {
		f := cmd.Flags().Lookup(flag)
		if f != nil && !f.Hidden {
			owners = append(owners, cmd.CommandPath())
		}
	}
	if owners == nil {
		return ""
	}
	return "it is for " + strings.Join(owners, ", ")
}

// nearestFlag asks whether a flag was meant that typed is close to or, as "window" is, the end of.
func nearestFlag(fs *pflag.FlagSet, typed string) string {
	if len(typed) < 3 {
		return ""
	}
	var names []string
	fs.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	for _, name := range names {
		if strings.HasSuffix(name[2:], "-"+typed) {
			return fmt.Sprintf("did you mean %q?", name)
		}
	}
	return present.Guess("--"+typed, names)
}

func seeHelp(cmd *cobra.Command) string { return fmt.Sprintf("see \"%s --help\"", cmd.CommandPath()) }

func noArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	cmd.SuggestionsMinimumDistance = 2
	near := cmd.SuggestionsFor(args[0])
	if len(near) > 0 {
		return fmt.Errorf("there is no command %q; did you mean %q?", args[0], near[0])
	}
	return fmt.Errorf("%q is neither a command nor a flag; %s", args[0], seeHelp(cmd))
}

// oneFormat runs before cobra's own check of the pair, whose words are not for users.
func oneFormat(cmd *cobra.Command, _ []string) error {
	if cmd.Flags().Changed("json") && cmd.Flags().Changed("markdown") {
		return errors.New("--json cannot go with --markdown; " +
			"choose one: the results' folder always has the JSON, as summary.json")
	}
	return nil
}

// checkRuns says what to give in place of results that are not one run's record.
func checkRuns(dirs []string) error {
	for _, dir := range dirs {
		switch {
		case harness.FolderOf(dir).Comparison:
			return fmt.Errorf("%s is a comparison; give it alone to probe report, or name one of its runs, such as %s",
				dir, filepath.Join(dir, "variant-1", "round-01"))
		case harness.FolderOf(dir).Capacity:
			return fmt.Errorf("%s is a capacity search; give it alone to probe report, or name one of its runs, "+
				"such as %s", dir, filepath.Join(dir, "step-01"))
		case harness.FolderOf(dir).Tuning:
			return fmt.Errorf("%s is a tuning, which has no records; give it alone to probe report", dir)
		}
	}
	return nil
}
