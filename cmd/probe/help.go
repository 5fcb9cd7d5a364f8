package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/reports"
)

const (
	groupKey     = "group"
	plainHeading = "Flags" // of those in no group
	helpWidth    = 100
)

var optionalValue = regexp.MustCompile(`\[=true(\|false)?\]`)

// commonFlags are the ones that the first screen of help shows.
var commonFlags = []string{
	"iterations", "concurrency", "rate", "duration", "scenario", "cases", "questions",
	"batch-window", "retry", "target", "fail-rate", "simulate", "require", "json",
}

// jobs arrange the commands in the help, in the order in which a user comes to them.
var jobs = []struct {
	heading  string
	commands []string
}{
	{"From your application to its settings", []string{"capture", "fit", "tune", "compare"}},
	{"Test a load or your cases, and plan for a launch", []string{"run", "capacity"}},
	{"Use stored results", []string{"report", "replay", "export"}},
	{"Set up", []string{"scenarios", "profiles", "mock", "completion", "k8s"}},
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
	fmt.Println(cmd.Short)
	section("Examples:\n", cmd.Example)
	if !cmd.HasParent() {
		for _, job := range jobs {
			section(job.heading+":\n", commandList(cmd, job.commands))
		}
		section("Common flags (\"probe run --help\" has them all, and the metrics for --require):\n",
			usages(cmd.Flags(), func(f *pflag.Flag) bool { return slices.Contains(commonFlags, f.Name) }))
		return
	}
	section("", cmd.Long)
	section("Usage: ", cmd.UseLine())
	shown := map[string]bool{}
	cmd.Flags().VisitAll(func(first *pflag.Flag) {
		heading := headingOf(first)
		if !shown[heading] {
			shown[heading] = true
			section(heading+":\n", usages(cmd.Flags(), func(f *pflag.Flag) bool { return headingOf(f) == heading }))
		}
	})
	if cmd.Flags().Lookup("require") != nil {
		section("Metrics:\n", reports.MetricsHelp())
	}
}

func section(heading, body string) {
	body = strings.TrimRight(body, "\n")
	if body != "" {
		fmt.Printf("\n%s%s\n", heading, body)
	}
}

func commandList(root *cobra.Command, names []string) (list string) {
	for _, name := range names {
		cmd, _, _ := root.Find([]string{name}) // a test holds the names to the commands
		list += fmt.Sprintf("  %-11s %s\n", cmd.Name(), cmd.Short)
	}
	return list
}

func headingOf(f *pflag.Flag) string {
	return cmp.Or(strings.Join(f.Annotations[groupKey], ""), plainHeading)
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
	blank := func(mark string) string { return strings.Repeat(" ", len(mark)) }
	return optionalValue.ReplaceAllStringFunc(kept.FlagUsagesWrapped(helpWidth), blank)
}
