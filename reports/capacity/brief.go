package capacity

import (
	"math"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// Brief is the search in words and tables.
func (s *Search) Brief(bool) present.Brief {
	first := *s.Steps[0].Summary
	first.Run.Load.Scale = round(s.Max / first.Run.Load.TrafficRate)
	first.Seed, first.Run.Load.Duration = s.Seed, 0
	setup := wording.SetupAt(&first, "up to "+perSecond(s.Max))
	return present.Brief{
		Title: "Capacity of " + wording.Title(&first), Warnings: s.Warnings, Setup: setup,
		Tables: []present.Table{s.table()}, Notes: s.Notes, Finding: s.Finding, Headline: s.headline,
	}
}

func (s *Search) table() present.Table {
	const note = "Attempts are for each request."
	t := present.Table{Topic: present.StepsTopic, Title: "Steps, by rate", Note: note}
	scaled := s.Steps[0].Summary.Run.Load.Traffic != ""
	if scaled {
		t.Columns = []present.Column{{Name: "scale", Numeric: true}}
	}
	for _, name := range []string{"rate", "for", "call p50", "call p95", "call p99", "success", "attempts"} {
		t.Columns = append(t.Columns, present.Column{Name: name, Numeric: true})
	}
	t.Columns = append(t.Columns, present.Column{Name: "result"})
	for _, step := range s.Sorted() {
		row := []string{perSecond(step.Rate), present.FormatDuration(step.length())}
		if scaled {
			row = append([]string{times(step)}, row...)
		}
		for _, name := range tableMetrics {
			metric, _ := gate.ParseMetric(name, nil) // these are built in
			row = append(row, metric.Unit.Format(step.Figures[name]))
			if math.IsInf(float64(step.Figures[name]), 1) {
				t.Note = note + " ∞: failed calls rank as infinitely slow."
			}
		}
		t.Rows = append(t.Rows, append(row, s.result(step)))
	}
	return t
}

func (s *Search) result(step *Step) string {
	switch {
	case !step.Summary.Complete:
		return step.Why // a stop says nothing about the rate
	case s.Confirmed && step == s.confirmation():
		return "confirmed"
	case !step.Passed:
		return "FAIL: " + step.Why
	case step.Kind == long && step.Verdict != stats.Yes:
		return step.Why
	}
	return "pass"
}
