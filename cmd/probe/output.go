package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
)

// output is the form in which results go to stdout.
type output struct{ json, markdown bool }

func (o *output) flags(cmd *cobra.Command) {
	fs := cmd.Flags()
	fs.BoolVar(&o.json, "json", false, "print the summary as JSON")
	fs.BoolVar(&o.markdown, "markdown", false, "print the summary as Markdown, for a CI job's page")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
}

// print writes a result, if there is one.
func (o output) print(cmd *cobra.Command, result *harness.Result) error {
	if result == nil {
		return nil
	}
	write := reports.WriteText
	if o.json {
		write = reports.WriteJSON
	} else if o.markdown {
		write = reports.WriteMarkdown
	}
	if err := write(cmd.OutOrStdout(), result.Summary); err != nil {
		return exitWith(exitRunFailed, err)
	}
	o.nameReport(cmd, result.Dir)
	return nil
}

func (o output) nameReport(cmd *cobra.Command, dir string) {
	if dir != "" {
		fmt.Fprintln(o.remarks(cmd), "Report:", harness.FolderOf(dir).Page)
	}
}

// remarks is where lines for a person go: beside text, but never into JSON or Markdown.
func (o output) remarks(cmd *cobra.Command) io.Writer {
	if o.json || o.markdown {
		return cmd.ErrOrStderr()
	}
	return cmd.OutOrStdout()
}

func (o output) printStudy(cmd *cobra.Command, s present.Study, dir string) (err error) {
	w := cmd.OutOrStdout()
	switch {
	case o.json:
		err = present.WriteJSON(w, s)
	case o.markdown:
		err = s.Brief(false).WriteMarkdown(w)
	default:
		err = s.Brief(true).WriteText(w)
	}
	o.nameReport(cmd, dir)
	return exitWith(exitRunFailed, err)
}

func (o output) printComparison(cmd *cobra.Command, result *harness.CompareResult) error {
	if result == nil {
		return nil
	}
	return o.printStudy(cmd, result.Comparison, result.Dir)
}
