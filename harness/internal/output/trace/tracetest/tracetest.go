// Package tracetest runs a scenario against scripted replies, for tests of what is written about it.
package tracetest

import (
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness/internal/output"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// A Script is a run on the virtual clock. It starts at 09:00 UTC on 1 October 2026, at a target named jev.
type Script struct {
	Scenario scenarios.Options
	Due      []time.Duration // of each iteration
	Deadline time.Duration
	// Reply answers the attempt with this number, from 0, and says how long that takes.
	Reply func(n int, a gateway.Attempt) (*gateway.Reply, time.Duration)
}

// Run runs the script to its end, retrying as jevchain does but with no jitter.
func (s Script) Run(w output.Writer) {
	scenario := must.Get(scenarios.Load(s.Scenario))
	settings := must.Get(dispatch.Resolve(client.Options{Jitter: new(0.0)}, "jevchain"))
	started := time.Date(2026, 10, 1, 9, 0, 0, 0, time.UTC)
	w.Add(record.Event{Run: &record.Run{Started: started, Target: record.Target{Name: "jev"}, Scenario: scenario.Info()}})
	l := loop.NewVirtual()
	c := dispatch.New(l, &target{Script: s, loop: l}, record.Observer(w),
		dispatch.Config{Settings: settings, Model: "jev-latest"})
	observe := func(trace *scenarios.Trace) { must.Do(w.Observe(trace)) }
	runner := scenario.NewRunner(l, c, w, scenarios.RunOptions{Observe: observe})
	for i, due := range s.Due {
		l.At(due, func() {
			it := runner.Start(int64(i), due)
			if s.Deadline > 0 {
				l.After(s.Deadline, it.Expire)
			}
		})
	}
	l.Run()
}

type target struct {
	Script
	loop *loop.Loop
	sent int
}

func (g *target) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	reply, delay := g.Reply(g.sent, a)
	g.sent++
	timer := g.loop.After(delay, func() { done(reply) })
	return func() bool { timer.Stop(); return false }
}
