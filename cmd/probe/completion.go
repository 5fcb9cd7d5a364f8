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
	completeNames(root)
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

// completeNames lets a shell complete the names that flags take, in cmd and the commands below it.
func completeNames(cmd *cobra.Command) {
	for _, flag := range []struct {
		name   string
		values func() []string
		orFile bool
	}{
		{"scenario", scenarios.Builtins, true},
		{"profile", profile.Names, true},
		{"retry", dispatch.Presets, false},
		{"target", harness.Targets, false},
		{"wire", wire.Names, false},
		{"arrivals", func() []string { return shape.Patterns }, false},
	} {
		// This fails only for a flag that the command lacks.
		_ = cmd.RegisterFlagCompletionFunc(flag.name, func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			names := slices.DeleteFunc(flag.values(), func(name string) bool { return !strings.HasPrefix(name, typed) })
			if len(names) == 0 && flag.orFile {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		})
	}
	for _, sub := range cmd.Commands() {
		completeNames(sub)
	}
}
