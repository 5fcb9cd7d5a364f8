package dispatch

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/jev"
)

// This file lends the client's rules to those who watch another program's calls.

// Wait is how long a preset's library waits after so many failed attempts, the last with this reply, before
// jitter and however many attempts it is allowed. It reports false for a reply that the library never retries.
func Wait(preset string, failures int, reply *gateway.Reply) (time.Duration, bool) {
	p, _ := findPreset(preset) // an unknown one retries nothing
	p.Attempts, p.Jitter, p.rounds = math.MaxInt, 0, nil
	return p.next(&retryState{failures: failures - 1}, reply, 0)
}

// LooksMerged reports whether questions have the ids that a batcher gives those of several calls.
func LooksMerged(questions jev.Questions) bool {
	starts := func(prefix string) bool {
		return slices.ContainsFunc(questions, func(q jev.Named) bool { return strings.HasPrefix(q.ID, prefix) })
	}
	return starts("b0.") && starts("b1.")
}

// A Meter bills attempts as a client does its own.
type Meter struct{ budget budget }

// NewMeter takes a config's Price and Mock.
func NewMeter(c Config) *Meter { return &Meter{newBudget(&c)} }

// Bill is what an attempt cost, or is thought to have.
func (m *Meter) Bill(r *jev.Request, reply *gateway.Reply) Bill {
	return m.budget.settle(&request{Request: r}, reply, false)
}

// A Rehearsal counts the requests that the batcher makes of calls, and sends none.
type Rehearsal struct {
	client    Client
	questions jev.Questions // blank ones, since only their number matters
	spare     []*Call
	requests  int64
}

// NewRehearsal batches with this window, and the usual limit on questions.
func NewRehearsal(window time.Duration) *Rehearsal {
	r := &Rehearsal{}
	r.client.loop = loop.NewVirtual()
	r.client.config.Window, r.client.config.MaxQuestions = window, usualMaxQuestions
	r.client.batcher.init(&r.client)
	r.client.batcher.submit = func(calls []*Call) { r.requests, r.spare = r.requests+1, append(r.spare, calls...) }
	r.questions = make(jev.Questions, usualMaxQuestions+1)
	return r
}

// Ask takes calls in order of time. Those with one subject are about one state and model.
func (r *Rehearsal) Ask(at time.Duration, subject string, questions int) {
	r.client.loop.Advance(at)
	if len(r.spare) == 0 {
		r.spare = append(r.spare, new(Call))
	}
	call := r.spare[len(r.spare)-1]
	r.spare = r.spare[:len(r.spare)-1]
	call.State.Canonical, call.Questions = subject, r.questions[:min(questions, len(r.questions))]
	r.client.batcher.add(call)
}

// Requests closes the open windows, and counts.
func (r *Rehearsal) Requests() int64 {
	r.client.loop.Advance(r.client.loop.Now() + r.client.config.Window)
	return r.requests
}
