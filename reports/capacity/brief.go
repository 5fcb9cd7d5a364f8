package capacity

import (
	"math"
	"slices"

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
		Tables:  []present.Table{s.table()},
		Finding: s.advice.Lead(), Headline: s.advice.Headline(), Caveats: append(s.advice.Caveats(), s.Notes...),
	}
}

func (s *Search) table() present.Table {
	t := present.NewTable(present.StepsTopic, "Steps, by rate", ">rate", "result")
	metrics := s.judgedFirst()
	for _, m := range metrics {
		t.Columns = append(t.Columns, present.Column{Name: present.Plain(m.Name), Numeric: true})
	}
	t.Columns = append(t.Columns, present.Column{Name: "scale", Numeric: true},
		present.Column{Name: "ran for", Numeric: true}, present.Column{Name: "why"})
	var infinite, failed, passedAbove bool
	for i, step := range s.Sorted() {
		result, why := s.result(step)
		row := []string{perSecond(step.Rate), result}
		for _, m := range metrics {
			row = append(row, m.Unit.Format(step.Figures[m.Name]))
			infinite = infinite || math.IsInf(float64(step.Figures[m.Name]), 1)
		}
		scale := ""
		if step.Summary.Run.Load.Traffic != "" {
			scale = times(step)
		}
		t.Add(append(row, scale, present.FormatDuration(step.length()), why)...)
		t.Links[i] = step.Dir
		if result == "confirmed" {
			t.Choose(i, 1, "use")
		}
		failed, passedAbove = failed || result == "FAIL", passedAbove || failed && result == "pass"
	}
	if passedAbove {
		t.Note = "A short step can pass at a rate that does not last."
	}
	if infinite {
		t.Note = present.Join(t.Note, "∞: failed calls rank as infinitely slow.")
	}
	return t.WithoutBlanks().WithoutConstants(3)
}

// judgedFirst lists the metrics of the requirements, and then as many of the usual ones as a terminal has room for.
func (s *Search) judgedFirst() (metrics []gate.Metric) {
	const room = 3
	var names []string
	for _, g := range s.gates {
		if !slices.Contains(names, g.Name) {
			names, metrics = append(names, g.Name), append(metrics, g.Metric)
		}
	}
	for _, name := range tableMetrics {
		m, _ := gate.ParseMetric(name, nil) // these are built in
		first := m.Unit.Format(s.Steps[0].Figures[name])
		differs := func(step *Step) bool { return m.Unit.Format(step.Figures[name]) != first }
		if slices.ContainsFunc(s.Steps, differs) && len(metrics) < room && !slices.Contains(names, name) {
			metrics = append(metrics, m)
		}
	}
	return metrics
}

// result is a step's verdict in a word or two, and the reason for one that is no pass.
func (s *Search) result(step *Step) (result, why string) {
	switch {
	case !step.Summary.Complete:
		return "stopped", step.Why // a stop says nothing about the rate
	case step == s.held:
		return "confirmed", ""
	case step.Why == notMeasured:
		return "cannot tell", step.Why
	case !step.Passed:
		return "FAIL", step.Why
	case step.Kind == long && step.Verdict != stats.Yes:
		return "unsure", step.Why
	}
	return "pass", ""
}
