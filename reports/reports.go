// Package reports folds a run's events into a Summary, and writes it as text, JSON or Markdown.
// Below it, compare and capacity conclude from many runs, and html and plots draw.
package reports

import (
	"io"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// A Summary is all that is known of one run. It has a field for each key of summary.json, which
// docs/figures.md and `go doc -all ./reports/internal/summary` describe.
type Summary = summary.Summary

// Counts are the running totals of a run.
type Counts = summary.Counts

// A Fold is a record.Sink that gathers what a Summary needs. The same events
// always give the same summary. Its memory grows with the scenario and its
// cases, and not with the length of the run. It is not safe for concurrent use.
type Fold struct {
	// Brief, if set before the first event, saves time where only the figures of load and cost are read.
	// The summary then has no words, and nothing true of answers, nodes, attempts' latencies,
	// the timeline or the series.
	Brief bool
	// Bare leaves out more still. Its summary has only what every comparison reads of one of its rounds.
	Bare bool

	events fold.Fold
}

// NewFold returns a fold that has seen nothing.
func NewFold() *Fold { return &Fold{} }

// Add implements record.Sink.
func (f *Fold) Add(e record.Event) {
	f.events.Brief, f.events.Bare = f.Brief, f.Bare
	f.events.Add(e)
}

// Counts is cheap enough to call at any time.
func (f *Fold) Counts() Counts { return f.events.Counts() }

// Summary describes the events so far. The warnings, such as those from reading a record, join its own.
func (f *Fold) Summary(warnings ...string) *Summary {
	s, evidence := f.events.Figures()
	if !f.Brief && !f.Bare {
		wording.Describe(s, evidence, warnings)
	}
	return s
}

// WriteText writes the summary for a terminal: about one screen of 100 columns.
func WriteText(w io.Writer, s *Summary) error { return wording.WriteText(w, s) }

// WriteMarkdown writes the summary for a CI job's page, in GitHub's Markdown.
func WriteMarkdown(w io.Writer, s *Summary) error { return wording.WriteMarkdown(w, s) }

// WriteJSON writes a run's summary.json.
func WriteJSON(w io.Writer, s *Summary) error { return present.WriteJSON(w, s) }

// A Metric is a figure that gates, comparisons and capacity searches can name.
type Metric = gate.Metric

// A Gate is a requirement on a metric, such as calls.p95<800ms.
type Gate = gate.Gate

// ParseMetric finds a metric by its name, among those of a scenario with these questions.
func ParseMetric(name string, qs []record.Question) (Metric, error) {
	return gate.ParseMetric(name, qs)
}

// ParseGate reads a requirement on a run whose scenario has these questions.
func ParseGate(text string, qs []record.Question) (Gate, error) { return gate.Parse(text, qs) }

// CheckGates judges the run by the gates, and keeps the results in s.Gates.
func CheckGates(s *Summary, gates []Gate) { gate.Check(s, gates) }

// MetricsHelp lists the metrics and their meanings.
func MetricsHelp() string { return gate.MetricsHelp() }
