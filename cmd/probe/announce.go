package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"time"

	json "github.com/goccy/go-json"
	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
)

// planOutput is the output of a command that sends load, and so can print its plan instead.
type planOutput struct {
	output
	dryRun bool
}

func (o *planOutput) flags(cmd *cobra.Command) {
	group(cmd.Flags(), resultFlags, func() {
		o.output.flags(cmd)
		cmd.Flags().BoolVar(&o.dryRun, "dry-run", false, "print the plan and its cost, and send nothing")
	})
}

// A loadPlan is a run, a comparison or a search that has been checked.
type loadPlan[E any] interface {
	Allowed() error
	Estimate() E
}

// prepare checks a config, and gives up at a signal: a long case file, or a pipe, can take any time to read.
func prepare[C, P any](ctx context.Context, check func(C) (*P, error), config C) (*P, error) {
	var plan *P
	done := make(chan error, 1)
	go func() {
		var err error
		plan, err = check(config)
		done <- err
	}()
	select {
	case err := <-done:
		return plan, err
	case <-ctx.Done():
		return nil, harness.ErrInterrupted
	}
}

// announce prints what a plan will take, and reports whether to run it.
func announce[E any](cmd *cobra.Command, o planOutput, plan loadPlan[E], describe func(w io.Writer, estimate E, inFull bool)) (proceed bool, err error) {
	if err := plan.Allowed(); err != nil && !o.dryRun {
		return false, err
	} else if err != nil {
		fmt.Fprintln(cmd.ErrOrStderr(), "Note:", err)
	}
	switch {
	case !o.dryRun:
		describe(cmd.ErrOrStderr(), plan.Estimate(), false)
	case o.json:
		err = json.NewEncoder(cmd.OutOrStdout()).Encode(plan.Estimate())
	default:
		describe(cmd.OutOrStdout(), plan.Estimate(), true)
		fmt.Fprintln(cmd.OutOrStdout(), "Dry run: nothing was sent.")
	}
	return !o.dryRun, err
}

func describeRun(w io.Writer, e harness.Forecast, inFull bool) {
	printFirstCase(w, e.FirstCase)
	if inFull || e.Target != "mock" {
		printEstimate(w, e)
	}
}

func describeStudy(w io.Writer, e harness.StudyForecast, inFull bool) {
	describeRun(w, e.Forecast, inFull)
	if inFull || e.Seconds > 0 {
		printLength(w, e)
	}
}

func printLength(w io.Writer, e harness.StudyForecast) {
	if e.Seconds == 0 {
		fmt.Fprintf(w, "Time:     none to wait, for up to %d simulated runs\n", e.Runs)
		return
	}
	length, hint := time.Duration(min(e.Seconds, 1e9)*float64(time.Second)).Round(time.Second), ""
	if e.Target == "mock" && length > 30*time.Second {
		hint = "; --simulate takes a moment"
	}
	if e.Runs > 1 {
		hint = fmt.Sprintf(", for up to %d runs%s", e.Runs, hint)
	}
	fmt.Fprintf(w, "Time:     it will take about %v%s\n", max(length, time.Second), hint)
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
