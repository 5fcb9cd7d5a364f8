package harness

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/study/tuning"
	"github.com/jevprobe/probe/internal/clients"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
)

// TuneConfig describes a search, in simulation, for the client settings that best meet Config.Require.
type TuneConfig struct {
	// Config is one run, of stagger if it has no scenario, cases or traffic. Its Client is today's settings.
	Config Config
	// SameTick says that the application merges the calls of one tick today, even if its library does not.
	SameTick bool
	Progress func(StudyProgress) // if set, called now and then, on any goroutine
	// Flags and MockFlags are Config as it was typed, for the command that checks the advice.
	Flags, MockFlags []struct{ Name, Value string }
}

// Tune checks c and searches. The result is a tune.Tuning, and the Dir where it was written.
// With it comes ErrUnmet if no settings surely meet the requirements, or ErrInterrupted with the best so far.
func Tune(ctx context.Context, c TuneConfig) (*tuning.Result, error) {
	p, err := prepareTune(c)
	if err != nil {
		return nil, err
	}
	return p.Run(ctx)
}

func prepareTune(c TuneConfig) (*tuning.Plan, error) {
	run := c.Config
	if !run.Target.IsMock() {
		return nil, setting.Target.Errorf("cannot go with tune, which only simulates; "+
			"measure the target with probe fit, and give the file as %s", setting.Profile)
	}
	run.Simulate, run.Progress, run.Sink, run.MaxCost = true, nil, nil, 0
	w, err := readWork(run, "stagger")
	if err = cmp.Or(checkRepeatable(&run), err); err != nil {
		return nil, err
	}
	p, err := prepare(run, w)
	if err != nil {
		return nil, err
	}
	if len(p.gates) == 0 {
		return nil, fmt.Errorf("tune needs %w",
			setting.Require.Errorf("to say what the settings must meet, such as 'calls.p95<800ms'"))
	}
	if run.ShowStates {
		return nil, setting.ShowStates.Errorf("is about answers, which a simulation makes up")
	}
	for _, g := range p.gates {
		if g.OnQuality() {
			return nil, setting.Require.Errorf("%q is about answers, which a simulation makes up", g)
		}
	}
	client := &p.run.Client
	if client.Window == 0 && !c.SameTick {
		client.Batching = client.Batching && clients.Of(client.Retry).Defaults().Batching
	}
	plan := &tuning.Plan{
		Plan: p.forStudy(), Simulate: p.simulate, OfPart: p.simulatePart, Out: run.Out, Progress: c.Progress,
		Flags: c.Flags, MockFlags: c.MockFlags, AssumedClient: p.assumesClient(),
	}
	if p.profile.Range != nil {
		plan.Target, _ = measured.TargetFlags(p.profile.Range)
	}
	if w.traffic != nil {
		plan.TrafficLength = w.traffic.Length
	}
	return plan, nil
}

func (p *Plan) simulatePart(part tuning.Part) (_ tuning.Simulator, err error) {
	c, w := p.config, p.work
	c.Load.Duration, c.Load.Stages, c.Out = part.Length, part.Stages, ""
	if w.traffic, err = w.traffic.After(part.Skip); err != nil {
		return nil, err
	}
	plan, err := prepare(c, w)
	return plan.simulate, err
}

// simulate makes one run of a tuning, whose events go only to its sink.
func (p *Plan) simulate(ctx context.Context, r tuning.Run) error {
	plan, mock := *p, *p.profile
	mock.Faults, mock.Canned = slices.Concat(r.Faults, mock.Faults), r.Canned
	plan.profile, plan.config.Out = &mock, ""
	plan.run.Seed, plan.run.Client, plan.settings.Settings = r.Seed, r.Client, r.Client
	plan.settings.Reach = r.Reach
	s := plan.newSession()
	s.sinks = record.Sinks{r.Sink}
	err := s.fire(ctx)
	return cmp.Or(err, outcome.StopError(s.end.Stop, s.end.Message))
}

// ReportTuning gives a stored tuning's result again.
func ReportTuning(o ReportOptions, dir string) (*tuning.Result, error) {
	if len(o.Require) > 0 || o.MaxError != 0 {
		return nil, setting.Require.Errorf("and %s cannot go with a stored tuning, which has no records; tune again",
			setting.MaxError)
	}
	if o.ShowStates {
		return nil, setting.ShowStates.Errorf("cannot go with a stored tuning, which has no records")
	}
	if err := o.checkStudy(); err != nil {
		return nil, err
	}
	return tuning.Report(dir, o.Out)
}
