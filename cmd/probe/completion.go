package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/scenarios"
)

// addCompletion adds cobra's completion command, with help like that of the others.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"}) // it was just added
	cmd.Use, cmd.Short = "completion SHELL", "Print a shell's script for completing commands, flags and names"
	cmd.Long = "Put your shell's line in its start-up file."
	cmd.Example = `  source <(probe completion bash)
  source <(probe completion zsh)
  probe completion fish | source
  probe completion powershell | Out-String | Invoke-Expression`
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(*cobra.Command, []string) error {
		return errors.New("completion needs a shell: bash, zsh, fish or powershell")
	}
}

// completeNames lets a shell complete the names that a command's flags take.
func completeNames(cmd *cobra.Command) {
	for flag, all := range map[string][]string{
		"scenario": scenarios.Builtins(), "profile": profile.Names(), "retry": dispatch.Presets(),
		"target": harness.Targets(), "wire": wire.Names(), "arrivals": shape.Patterns,
	} {
		complete := func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			other := func(name string) bool { return !strings.HasPrefix(name, typed) }
			names := slices.DeleteFunc(slices.Clone(all), other)
			if len(names) == 0 && slices.Contains(fileFlags, flag) {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		}
		_ = cmd.RegisterFlagCompletionFunc(flag, complete) // this fails only for a flag that the command lacks
	}
}
