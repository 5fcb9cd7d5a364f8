package harness

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/output"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// A session is one run of a plan.
type session struct {
	*Plan
	fold    *reports.Fold
	sinks   record.Sinks
	loop    *loop.Loop
	closers []func()     // of what the run has opened
	drive   study.Drive  // nil for the plan's load and scenario
	driver  *load.Driver // nil until the load begins
	end     record.End
	spent   float64 // what counted against the spend cap

	outputs output.Set
}

// newSession gives the run's events to a fold, to sinks, and to the Config's own sink.
func (p *Plan) newSession(sinks ...record.Sink) *session {
	fold := reports.NewFold()
	own := *p // a run writes only to its own copy
	own.scenario = p.scenario.ForRun()
	s := &session{Plan: &own, fold: fold, sinks: append(record.Sinks{fold}, sinks...)}
	if p.config.Sink != nil {
		s.sinks = append(s.sinks, p.config.Sink)
	}
	return s
}

func (s *session) fire(ctx context.Context) (err error) {
	defer s.disconnect()
	target, err := s.connect(ctx)
	if err != nil {
		return fmt.Errorf("%w: %w", ErrNotStarted, err)
	}
	defer func() { err = cmp.Or(err, s.outputs.Close()) }()
	outputs, err := s.outputs.Open(s.config.outputs(), &s.run, func(err error) {
		s.loop.Post(func() { s.stop(record.Unwritable, err.Error()) })
	})
	if err != nil {
		return err
	}
	s.sinks = append(s.sinks, outputs...)

	s.run.Started = s.zero().UTC()
	s.sinks.Add(record.Event{Run: &s.run})
	c, halt := s.startLoad(target)
	defer context.AfterFunc(ctx, func() {
		s.loop.Post(func() { s.stop(record.Interrupted, "") })
		halt()
	})()
	if ctx.Err() != nil {
		s.stop(record.Interrupted, "")
	}
	s.loop.SetZero(s.zero())
	s.explainLongWait(c)
	stopWatching := watch(s.config.Progress, func(give func(Progress)) {
		s.loop.Post(func() { give(Progress{s.fold.Counts(), s.loop.Now(), s.driver.Done()}) })
	})
	s.loop.Run()
	stopWatching()

	c.Close()
	s.end.At, s.end.Held, s.spent = max(s.loop.Now(), 0), c.Held(), c.Spent()
	s.end.Paused = s.loop.PausedInAll()
	s.sinks.Add(record.Event{End: &s.end})
	return nil
}

// startLoad makes the session's driver and its client. halt leaves the iterations under way where they are.
func (s *session) startLoad(target gateway.Gateway) (c *dispatch.Client, halt func()) {
	var calls record.Sink = s.sinks
	canned := s.profile != nil && s.profile.Canned
	if s.replays || canned {
		calls = traffic.Unjudged{Sink: s.sinks, All: canned}
	}
	c = dispatch.New(s.loop, target, record.Observer(calls), s.settings)
	c.OnStop = func(refusal *gateway.Reply) { s.clientStopped(refusal, c.Spent()) }
	if s.drive != nil {
		s.driver = s.drive(s.loop, c, s.sinks)
		return c, func() {}
	}
	plan := s.load()
	if s.traffic != nil {
		plan.Stream = s.traffic.Stream(plan.Scale, plan.Seed, func(err error) { s.stop(unreadable, err.Error()) })
		s.closers = append(s.closers, plan.Stream.Close)
	}
	if s.replays {
		player := &traffic.Player{Stream: plan.Stream, Loop: s.loop, Client: c}
		s.driver = load.NewDriver(s.loop, s.sinks, plan, func(id int64, due time.Duration) load.Iteration {
			return player.Start(id, due)
		})
		player.Done = s.driver.Finished
		return c, func() {}
	}
	var runner *scenarios.Runner
	s.driver = load.NewDriver(s.loop, s.sinks, plan, func(id int64, due time.Duration) load.Iteration {
		return runner.Start(id, due)
	})
	runner = s.scenario.NewRunner(s.loop, c, s.sinks, scenarios.RunOptions{
		Seed: s.run.Seed, FirstInput: s.firstInput, Done: s.driver.Finished, Observe: s.outputs.Observer(),
	})
	return c, runner.Halt
}

// unreadable stops a run whose traffic was changed or removed under it.
const unreadable record.Stop = "traffic not readable"

// zero is the instant from which the run's times count.
func (s *session) zero() time.Time {
	at := s.run.Shard.StartAt
	if !at.IsZero() {
		return at
	}
	return time.Now()
}

// stop ends the run early. The first reason stands.
func (s *session) stop(why record.Stop, message string) {
	if s.end.Stop == "" {
		s.end.Stop, s.end.Message = why, message
	}
	s.driver.Halt()
}

func (s *session) clientStopped(reply *gateway.Reply, spent float64) {
	if reply == nil {
		reason := "another attempt could have taken the cost past"
		cost := s.fold.Counts().Cost
		switch {
		case cost > s.settings.MaxCost:
			reason = "the target billed more than its price let probe expect, which took the cost past"
		case spent-cost > s.settings.MaxCost/10:
			reason = "with the most that attempts without a bill may have cost, " + reason
		}
		s.stop(record.SpendCap, fmt.Sprintf("%s %s; raise %s to go on",
			reason, present.Dollars.Format(figure.Figure(s.settings.MaxCost)), setting.MaxCost))
		return
	}
	why, advice := record.KeyRefused, s.endpoint.Advice(reply.Status)
	if dispatch.IsBlock(reply) {
		why, advice = record.Blocked, "That reply is not JSON, so a firewall or a proxy probably sent it. "+
			"Try other states. If those are blocked too, ask whether it admits this machine and its credentials."
	}
	s.stop(why, fmt.Sprintf("%s answered %d (%s). %s",
		s.run.Target.Name, reply.Status, present.Plain(reply.Message), advice))
}

// states is nil unless the pages are to show them.
func (p *Plan) states() func(number int64) string {
	if !p.config.ShowStates {
		return nil
	}
	return p.scenario.State
}

// summary describes the run so far, with the states of its wrong cases if they are to be shown.
func (s *session) summary(warnings ...string) *reports.Summary {
	summary, first := s.fold.Summary(warnings...), s.firstInput
	if s.run.Scenario.States > 0 {
		first = 0 // inputs that repeat have their own numbers
	}
	state := s.states()
	if state != nil {
		summary.ShowStates(func(number int64) string { return state(first + number) })
	}
	return summary
}
