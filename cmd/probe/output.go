package main

import (
	"fmt"
	"io"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/figure"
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

func printEstimate(w io.Writer, e harness.Forecast) {
	fmt.Fprintln(w, "Target:  ", present.Plain(e.Target))
	if e.Profile != "" {
		fmt.Fprintln(w, "Profile: ", present.Plain(e.Profile))
	}
	if e.Iterations == nil {
		fmt.Fprintln(w, "Requests: as many as the target answers in the time")
		fmt.Fprintf(w, "Cost:     about %s for 1,000 iterations", dollars(e.CostPer1000))
	} else {
		fmt.Fprintf(w, "Requests: at most %s; with every retry, %s\n", present.FormatCount(*e.Requests), present.FormatCount(*e.Attempts))
		price := "list price"
		if e.Price != nil {
			price = fmt.Sprintf("$%g a million tokens", *e.Price)
		}
		fmt.Fprintf(w, "Cost:     about %s at %s", dollars(*e.Cost), price)
	}
	if e.MaxCost > 0 {
		fmt.Fprintf(w, "; the run stops before it passes $%s", strconv.FormatFloat(e.MaxCost, 'f', -1, 32))
	}
	fmt.Fprintln(w)
	for _, note := range e.Notes {
		fmt.Fprintln(w, "Note:    ", present.Plain(note))
	}
}

func dollars(x float64) string { return present.Dollars.Format(figure.Figure(x)) }
