package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/plots"
)

// output is the form in which results go to stdout. Its printers take what the harness returns: they print
// the result if there is one, and add their own error to the harness's.
type output struct {
	json, markdown bool
	plots          []string // the formats in which to write each plot as a file too
}

func (o *output) flags(cmd *cobra.Command) {
	fs := cmd.Flags()
	fs.BoolVar(&o.json, "json", false, "print the summary as JSON")
	fs.BoolVar(&o.markdown, "markdown", false, "print the summary as Markdown, for a CI job's page")
	cmd.MarkFlagsMutuallyExclusive("json", "markdown")
}

// remarks is where lines for a person go: beside text, but never into JSON or Markdown.
func (o output) remarks() io.Writer {
	if o.json || o.markdown {
		return os.Stderr
	}
	return os.Stdout
}

func (o output) printRun(r *harness.Result, err error) error {
	if r == nil {
		return err
	}
	write := reports.WriteText
	if o.json {
		write = reports.WriteJSON
	} else if o.markdown {
		write = reports.WriteMarkdown
	}
	unprinted := write(os.Stdout, r.Summary)
	return errors.Join(err, failed(unprinted), showFiles(o, r.Dir, plots.Save, r.Summary))
}

func (o output) printComparison(r *harness.CompareResult, err error) error {
	if r == nil {
		return err
	}
	return errors.Join(err, o.printStudy(r.Comparison, r.Dir))
}

func (o output) printSearch(r *harness.CapacityResult, err error) error {
	if r == nil {
		return err
	}
	return errors.Join(err, o.printStudy(r.Search, r.Dir))
}

func (o output) printStudy(s present.Study, dir string) (err error) {
	switch {
	case o.json:
		err = present.WriteJSON(os.Stdout, s)
	case o.markdown:
		err = s.Brief(false).WriteMarkdown(os.Stdout)
	default:
		err = s.Brief(true).WriteText(os.Stdout)
	}
	return errors.Join(failed(err), showFiles(o, dir, plots.SaveStudy, s))
}

// showFiles names the page of a result that was written to dir, and saves the plots that were asked for beside it.
func showFiles[R any](o output, dir string, save func(dir string, r R, format string) ([]string, error), r R) error {
	if dir == "" {
		return nil
	}
	fmt.Fprintln(o.remarks(), "Report:", harness.FolderOf(dir).Page)
	dir = filepath.Join(dir, "plots")
	for _, format := range o.plots {
		files, err := save(dir, r, format)
		if err != nil {
			return failed(err)
		}
		fmt.Fprintf(o.remarks(), "Plots:  %d %s files in %s\n", len(files), strings.ToUpper(format), dir)
	}
	return nil
}
