package capacity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/reports"
)

// StepsTopic is that of a search's table and plots.
const StepsTopic reports.Topic = "steps"

// Brief is the search in words and tables.
func (s *Search) Brief(bool) reports.Brief {
	first := *slices.MaxFunc(s.Steps, byRate).Summary // a step at a low rate may be longer
	first.Seed = s.Seed
	setup, load := first.Setup(), first.Run.Load
	_, rest, _ := strings.Cut(setup[1].Text, " for ")
	setup[1].Text = fmt.Sprintf("%s arrivals, up to %s, in steps of %s", load.Arrivals, perSecond(s.Max), rest)
	return reports.Brief{
		Title: "Capacity of " + first.Title(), Warnings: s.Warnings, Setup: setup, Tables: []reports.Table{s.table()}, Notes: s.Notes, Finding: s.Finding,
	}
}

func (s *Search) table() reports.Table {
	const note = "Attempts are for each request."
	t := reports.Table{Topic: StepsTopic, Title: "Steps, by rate", Note: note}
	for _, name := range []string{"rate", "call p50", "call p95", "call p99", "success", "attempts"} {
		t.Columns = append(t.Columns, reports.Column{Name: name, Numeric: true})
	}
	t.Columns = append(t.Columns, reports.Column{Name: "result"})
	for _, step := range s.Sorted() {
		row := []string{perSecond(step.Rate)}
		for _, name := range []string{"calls.p50", "calls.p95", "calls.p99", "calls.success", "attempts.per_request"} {
			m, value := step.Measure(name)
			if row = append(row, m.Unit.Format(value)); value > 0 && !value.Known() {
				t.Note = note + " ∞: failed calls rank as infinitely slow."
			}
		}
		result := "pass"
		if !step.Summary.Complete {
			result = step.Why // a stop says nothing about the rate
		} else if !step.Passed {
			result = "FAIL: " + step.Why
		}
		if step.Confirming {
			result += " (fresh seed)"
		}
		t.Rows = append(t.Rows, append(row, result))
	}
	return t
}
