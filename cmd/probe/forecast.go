package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
)

// describeRun prints what a run will take. The mock costs nothing, so its estimate is given only inFull.
func describeRun(w io.Writer, e harness.Forecast, inFull bool) {
	printFirstCase(w, e.FirstCase)
	if !inFull && e.Target == "mock" {
		return
	}
	fmt.Fprintln(w, "Target:  ", present.Plain(e.Target))
	if e.Profile != "" {
		fmt.Fprintln(w, "Profile: ", present.Plain(e.Profile))
	}
	if e.Iterations == nil {
		fmt.Fprintln(w, "Requests: as many as the target answers in the time")
		fmt.Fprintf(w, "Cost:     about %s for 1,000 iterations", dollars(e.CostPer1000))
	} else {
		fmt.Fprintf(w, "Requests: at most %s; with every retry, %s\n",
			present.FormatCount(*e.Requests), present.FormatCount(*e.Attempts))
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

func describeStudy(w io.Writer, e harness.StudyForecast, inFull bool) {
	describeRun(w, e.Forecast, inFull)
	if e.Seconds == 0 {
		if inFull {
			fmt.Fprintf(w, "Time:     none to wait, for up to %d simulated runs\n", e.Runs)
		}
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

func dollars(x float64) string { return present.Dollars.Format(figure.Figure(x)) }

// printFirstCase shows how the case file was read, so that a wrong reading is seen before it is paid for.
func printFirstCase(w io.Writer, c *cases.Preview) {
	const longest = 1000
	if c == nil {
		return
	}
	state := fmt.Sprintf("%.*s", longest, c.State)
	more := utf8.RuneCount(c.State) - longest
	if more > 0 {
		state += fmt.Sprintf("... and %d more characters", more)
	}
	var labels []string
	for _, id := range slices.Sorted(maps.Keys(c.Labels)) {
		labels = append(labels, fmt.Sprintf("%.60s = %.60q", id, c.Labels[id]))
	}
	leftOut := "nothing"
	if len(c.LeftOut) > 0 {
		leftOut = present.Quoted(c.LeftOut) + "; --state and --label choose what is used"
	}
	fmt.Fprintf(w, "First case, %.60q:\n", c.ID)
	fmt.Fprintln(w, "  State:   ", present.Plain(state))
	fmt.Fprintf(w, "  Labels:   %.*s\n", longest, present.Plain(cmp.Or(strings.Join(labels, ", "), "none")))
	fmt.Fprintln(w, "  Left out:", leftOut)
}
