// Package tuning searches a client's settings in simulation. Package reports/tune judges and words what it finds.
package tuning

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"time"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/clients"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/html"
	"github.com/jevprobe/probe/reports/tune"
)

// A Plan is a tuning that has been checked. Its study.Plan has today's settings.
type Plan struct {
	study.Plan
	Simulate Simulator
	Out      string
	Progress func(study.Progress)

	// These go in the command that checks the advice: the flags that were given for the load and for the mock,
	// and those of the target that the profile was fitted to, if any.
	Flags, MockFlags []Flag
	Target           string

	TrafficLength time.Duration // 0 for any other load
	OfPart        func(Part) (Simulator, error)

	AssumedClient bool // a capture did not show the library, and none was named
}

// A Simulator makes runs.
type Simulator func(context.Context, Run) error

// A Run is one simulation. It writes no record.
type Run struct {
	Client dispatch.Settings
	Seed   uint64
	Canned bool            // each question always gets the same answer, which is quicker
	Faults []profile.Fault // before the profile's own
	Sink   record.Sink
	Reach  *dispatch.Reach // if set, the run adds to it
}

// A Result is a tuning, and the Dir where it was written.
type Result struct {
	*tune.Tuning
	Dir string
}

// Run searches. If it is interrupted, it gives the best so far with the error.
func (p *Plan) Run(ctx context.Context) (*Result, error) {
	t := &tune.Tuning{
		Run: p.Info, Require: p.Gates, Seed: p.Info.Seed, Client: clients.Of(p.Info.Client.Retry).Preset,
		Live: p.Target != "", AssumedClient: p.AssumedClient,
	}
	t.Run.Started, t.Today = time.Now().UTC(), t.NewTrial(p.Info.Client)
	s := &search{
		Tuning: t, plan: p, ctx: ctx, tried: map[dispatch.Settings]*tune.Trial{},
		confirmed: map[finalist]*tune.Trial{}, storms: map[dispatch.Settings]bool{},
	}
	s.advance("measuring today's settings", usualTrials)
	s.pilot()
	if !s.together(func() error { return s.measureOnce(t.Today) }) {
		return nil, s.err
	}
	s.find()
	t.Storms = len(s.storms)
	storm := isStorm(t.Today.Client) || wasStorm(t.Today)
	t.Conclude(!storm, s.command)
	parts, err := store(t, p.Out)
	if err != nil {
		return &Result{Tuning: t}, err
	}
	return conclude(t, p.Out, parts)
}

// conclude writes the reports, and gives the error that the result calls for.
func conclude(t *tune.Tuning, out string, parts []study.Part) (*Result, error) {
	dir, err := study.Write(out, t, func(w io.Writer) error { return html.WriteTuning(w, t) })
	var ending error
	switch {
	case !t.Complete:
		ending = outcome.ErrInterrupted
	case t.Unfounded:
		ending = fmt.Errorf("%w: nothing can be confirmed on an extrapolation", outcome.ErrUnmet)
	case !t.Confirmed:
		ending = cmp.Or(outcome.UnmetGates(t.Summary), fmt.Errorf("%w with room to spare", outcome.ErrUnmet))
	}
	return &Result{t, dir}, cmp.Or(err, study.WriteParts(dir, parts), ending)
}
