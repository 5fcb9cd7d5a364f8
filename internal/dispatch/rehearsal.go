package dispatch

import (
	"time"

	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/jev"
)

// A Rehearsal counts the requests that the batcher makes of calls, and sends none.
type Rehearsal struct {
	client    Client
	questions jev.Questions // blank ones, since only their number matters
	spare     []*Call
	requests  int64
}

// NewRehearsal batches with this window, and the usual limit on questions.
func NewRehearsal(window time.Duration) *Rehearsal {
	r := &Rehearsal{questions: make(jev.Questions, usualMaxQuestions+1)}
	r.client.loop = loop.NewVirtual()
	r.client.config.Window, r.client.config.MaxQuestions = window, usualMaxQuestions
	r.client.batcher.init(&r.client, func(calls []*Call) {
		r.requests, r.spare = r.requests+1, append(r.spare, calls...)
	})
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
