package traffic

import (
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// node is where the record has all of a replay's calls.
const node = "$"

// A Player makes the calls of a stream's iterations.
type Player struct {
	Stream *Stream
	Loop   *loop.Loop
	Client *dispatch.Client
	Done   func(record.Iteration) // told of each iteration's end
}

// A Playing is an iteration under way. A call that fails fails it, and the calls that wait for that one are not sent.
// The others go on, as an application's do.
type Playing struct {
	*Player
	arrival
	result  record.Iteration
	calls   []dispatch.Call
	ended   []int // of each tick's parents
	pending int   // calls and timers
	timers  []*loop.Timer
}

// Start starts the iteration that the stream was last asked about.
func (p *Player) Start(id int64, due time.Duration) *Playing {
	it := &Playing{Player: p, arrival: p.Stream.current[id-p.Stream.passed]}
	it.result = record.Iteration{ID: id, Due: due, Outcome: record.OK}
	it.calls, it.ended = make([]dispatch.Call, len(it.iteration.steps)), make([]int, len(it.iteration.ticks))
	for _, t := range it.iteration.ticks {
		if t.parents == 0 {
			it.schedule(t, due)
		}
	}
	return it
}

func (it *Playing) schedule(t tick, from time.Duration) {
	it.pending += t.to - t.from
	if t.wait == 0 {
		it.send(t, from)
		return
	}
	it.timers = append(it.timers, it.Loop.At(from+t.wait, func() { it.send(t, from+t.wait) }))
}

func (it *Playing) send(t tick, due time.Duration) {
	for i := t.from; i < t.to; i++ {
		s, c := &it.iteration.steps[i], &it.calls[i]
		if s.logged != nil && it.copy == 0 {
			*c = *s.logged
		} else {
			c.State, c.Questions = it.stateOf(i), s.Questions
		}
		c.Iteration, c.Node, c.Due = it.result.ID, node, due
		c.Luck = uint64(it.Stream.luck.For("call").With(uint64(it.result.ID)).With(uint64(i)))
		c.Done = func(r *dispatch.Result) { it.called(s, r) }
		it.Client.Ask(c)
	}
}

func (it *Playing) stateOf(i int) jev.State {
	steps := it.iteration.steps
	s := steps[i].State
	if i > 0 && steps[i-1].State.Hash == s.Hash && it.calls[i-1].State.JSON != "" {
		return it.calls[i-1].State
	}
	if s.Text != nil && it.copy == 0 {
		if state, err := jev.ParseState(s.Text); err == nil {
			return state
		}
	}
	key := it.Stream.luck.For("state").With(s.Hash).With(it.copy)
	text := madeUp(key, s.Bytes, s.Tokens)
	return jev.State{JSON: text, Canonical: text}
}

func (it *Playing) called(s *step, r *dispatch.Result) {
	it.pending--
	if r.OK {
		for _, next := range s.next {
			it.ended[next]++
			if it.ended[next] == it.iteration.ticks[next].parents {
				it.schedule(it.iteration.ticks[next], it.Loop.Due())
			}
		}
	} else {
		it.fail(r.Cause)
	}
	if it.pending == 0 {
		it.end()
	}
}

func (it *Playing) fail(cause string) {
	if it.result.Outcome == record.OK {
		it.result.Outcome, it.result.Node, it.result.Cause = record.Failed, node, cause
	}
}

func (it *Playing) end() {
	it.pending, it.result.End = 0, it.Loop.Now()
	it.Done(it.result)
}

// Expire ends the iteration now, as failed by its deadline. It is safe after the end.
func (it *Playing) Expire() {
	if it.pending == 0 {
		return
	}
	for _, t := range it.timers {
		t.Stop()
	}
	for i := range it.calls {
		it.calls[i].Expire()
	}
	it.fail(record.Deadline)
	it.end()
}

// Unjudged passes events on to a sink, less the answers about states that are no case's.
type Unjudged struct {
	record.Sink
	All bool // leaves out the answers about cases too
}

// Add implements record.Sink.
func (u Unjudged) Add(e record.Event) {
	if e.Call != nil && (u.All || e.Call.State == 0) {
		e.Call.Answers = e.Call.Answers[:0]
	}
	u.Sink.Add(e)
}
