package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/html"
)

// What can go wrong with a valid Config. Test for them with errors.Is.
var (
	ErrNotStarted  = outcome.ErrNotStarted
	ErrInterrupted = outcome.ErrInterrupted
	ErrKeyRefused  = outcome.ErrKeyRefused
	ErrSpendCap    = outcome.ErrSpendCap
	ErrUnfinished  = outcome.ErrUnfinished // its record has no end, as when it was killed
	ErrUnwritable  = results.ErrUnwritable
	ErrNoSuccess   = outcome.ErrNoSuccess
	ErrUnmet       = outcome.ErrUnmet
)

// A Result is the figures of a run, and where they were written.
type Result struct {
	Summary *reports.Summary
	Dir     string // holds summary.json and report.html; empty if they were not written
}

const shardUnjudged = "A shard does not judge %s: probe report does, when it merges them all."

// Run is Prepare and then Plan.Run.
func Run(ctx context.Context, c Config) (*Result, error) {
	p, err := Prepare(c)
	if err != nil {
		return nil, err
	}
	return p.Run(ctx)
}

// Run fires the load and reports on it. Ending ctx stops the load.
//
// Once the load has begun there is a Result, even with an error. The error is
// nil only if the run went to its end, some call and some iteration succeeded, and
// every gate passed.
func (p *Plan) Run(ctx context.Context) (*Result, error) {
	if err := errors.Join(p.Allowed(), p.checkStart()); err != nil {
		return nil, err
	}
	s := p.newSession()
	err := s.fire(ctx)
	if s.driver == nil {
		return nil, err
	}
	gates, warnings := p.gates, s.outputs.Warnings
	if len(gates) > 0 && p.run.Shard.Count > 1 {
		// A share of the load would miss a gate on the whole, such as one on the rate.
		gates, warnings = nil, append(warnings, fmt.Sprintf(shardUnjudged, setting.Require))
	}
	result, ended := conclude(s.summary(warnings...), gates, p.config.Out)
	return result, cmp.Or(err, ended)
}

// conclude judges a summary and writes it to dir, if there is one. Its error depends only on the
// summary and the writing, so a run and a report on its record end alike.
func conclude(summary *reports.Summary, gates []reports.Gate, dir string) (*Result, error) {
	reports.CheckGates(summary, gates)
	dir, unwritten := results.WriteReports(dir,
		func(w io.Writer) error { return reports.WriteJSON(w, summary) },
		func(w io.Writer) error { return html.Write(w, summary) })
	return &Result{Summary: summary, Dir: dir}, ending(summary, unwritten)
}

func ending(summary *reports.Summary, unwritten error) error {
	return cmp.Or(outcome.StopError(summary.Stop, summary.StopMessage), unwritten, outcome.Of(summary))
}
