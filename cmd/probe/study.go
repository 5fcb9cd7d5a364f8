package main

import (
	"fmt"
	"io"
	"time"

	json "github.com/goccy/go-json"
	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/reports"
)

// studyOutput is what compare and capacity print, before their runs and after.
type studyOutput struct {
	output
	dryRun bool
}

func (o *studyOutput) flags(cmd *cobra.Command) {
	group(cmd.Flags(), resultFlags, func() {
		o.output.flags(cmd)
		cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "print the plan, its cost and its length, and send nothing")
	})
}

type studyPlan interface {
	Allowed() error
	Estimate() harness.StudyEstimate
}

// announce prints what a study in real time will take, and reports whether to run it.
func (o studyOutput) announce(cmd *cobra.Command, plan studyPlan) (proceed bool, err error) {
	if err := plan.Allowed(); err != nil && !o.dryRun {
		return false, err
	} else if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "Note:", err)
	}
	switch e := plan.Estimate(); {
	case o.dryRun && o.json:
		return false, json.NewEncoder(cmd.OutOrStdout()).Encode(e)
	case o.dryRun:
		printEstimate(cmd.OutOrStdout(), e.Estimate)
		printLength(cmd.OutOrStdout(), e)
		fmt.Fprintln(cmd.OutOrStdout(), "Dry run: nothing was sent.")
	case e.Target != "mock":
		printEstimate(cmd.ErrOrStderr(), e.Estimate)
		fallthrough
	case e.Seconds > 0:
		printLength(cmd.ErrOrStderr(), e)
	}
	return !o.dryRun, nil
}

func printLength(w io.Writer, e harness.StudyEstimate) {
	if e.Seconds == 0 {
		fmt.Fprintf(w, "Time:     none to wait, for up to %d simulated runs\n", e.Runs)
		return
	}
	length, hint := time.Duration(min(e.Seconds, 1e9)*float64(time.Second)).Round(time.Second), ""
	if e.Target == "mock" && length > 30*time.Second {
		hint = "; --simulate takes a moment"
	}
	fmt.Fprintf(w, "Time:     it will take about %v, for up to %d runs%s\n", max(length, time.Second), e.Runs, hint)
}

func (o output) printStudy(cmd *cobra.Command, s reports.Study, dir string) (err error) {
	switch w := cmd.OutOrStdout(); {
	case o.json:
		err = reports.WriteStudyJSON(w, s)
	case o.markdown:
		err = s.Brief(false).WriteMarkdown(w)
	default:
		err = s.Brief(true).WriteText(w)
	}
	o.nameReport(cmd, dir)
	return exitWith(exitRunFailed, err)
}
