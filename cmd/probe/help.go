package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/reports"
)

const (
	groupKey  = "group"
	helpWidth = 100
)

var optionalValue = regexp.MustCompile(`\[=true(\|false)?\]`)

// commonFlags are the ones that the first screen of help shows.
var commonFlags = []string{
	"iterations", "concurrency", "rate", "duration", "scenario", "cases", "questions",
	"batch-window", "retry", "target", "fail-rate", "simulate", "require", "json",
}

// group gives the flags that define adds a heading in the help.
func group(fs *pflag.FlagSet, heading string, define func()) {
	define()
	fs.VisitAll(func(f *pflag.Flag) {
		if f.Annotations[groupKey] == nil {
			_ = fs.SetAnnotation(f.Name, groupKey, []string{heading}) // the flag exists
		}
	})
}

func printHelp(cmd *cobra.Command, _ []string) {
	var b strings.Builder
	b.WriteString(cmd.Short + "\n")
	section := func(heading, body string) {
		body = strings.TrimRight(body, "\n")
		if body != "" {
			fmt.Fprintf(&b, "\n%s%s\n", heading, body)
		}
	}
	section("Examples:\n", cmd.Example)
	if cmd.HasParent() {
		section("", cmd.Long)
		section("Usage: ", cmd.UseLine())
	}
	var commands strings.Builder
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			fmt.Fprintf(&commands, "  %-11s %s\n", sub.Name(), sub.Short)
		}
	}
	section("Commands:\n", commands.String())
	if !cmd.HasParent() {
		section("Common flags (\"probe run --help\" has them all, and the metrics for --require):\n",
			usages(cmd.Flags(), func(f *pflag.Flag) bool { return slices.Contains(commonFlags, f.Name) }))
	} else {
		for _, heading := range headings(cmd.Flags()) {
			section(heading+":\n", usages(cmd.Flags(), func(f *pflag.Flag) bool { return headingOf(f) == heading }))
		}
		if cmd.Flags().Lookup("require") != nil {
			section("Metrics:\n", reports.MetricsHelp())
		}
	}
	fmt.Fprint(cmd.OutOrStdout(), b.String())
}

func headingOf(f *pflag.Flag) string {
	if heading := f.Annotations[groupKey]; heading != nil {
		return heading[0]
	}
	return "Flags"
}

func headings(fs *pflag.FlagSet) (list []string) {
	fs.VisitAll(func(f *pflag.Flag) {
		if heading := headingOf(f); !slices.Contains(list, heading) {
			list = append(list, heading)
		}
	})
	return list
}

func usages(fs *pflag.FlagSet, keep func(*pflag.Flag) bool) string {
	kept := pflag.NewFlagSet("", pflag.ContinueOnError)
	kept.SortFlags = false
	fs.VisitAll(func(f *pflag.Flag) {
		if f.Name != "help" && keep(f) {
			kept.AddFlag(f)
		}
	})
	// pflag marks the flags whose value may be left out. Blanks keep the columns.
	return optionalValue.ReplaceAllStringFunc(kept.FlagUsagesWrapped(helpWidth), func(mark string) string { return strings.Repeat(" ", len(mark)) })
}
