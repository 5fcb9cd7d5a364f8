package capture

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// A tracker turns exchanges into calls and iterations. It has no clock or goroutine: sightings bring the time.
type tracker struct {
	Config
	loop     *loop.Loop
	requests requestReader
	replies  replyReader
	meter    *dispatch.Meter
	sets     sets
	retries  retries

	groups     map[groupKey]*iteration // the newest of each
	unended    map[int64]*iteration
	groupsHold bool // two attempts have had one value of the header, so it is not new for each

	calls, iterations, unread int64 // how many so far
}

// A call is the attempts that the application made for one ask.
type call struct {
	record.Call // so far: its End, Cause and Message are those of its last attempt

	request  *jev.Request // nil once the call has ended
	client   string
	identity uint64
	group    uint64 // a hash of the header's value, if it had one
	set      uint64
	readable bool
	bill     dispatch.Bill

	iteration *iteration
	place     int   // among the iteration's calls
	after     []int // the places of those that it waited for
	subject   uint64
	turn      int // as in record.Seen

	retry    *loop.Timer // gives up on a retry; nil unless one may come
	earliest time.Duration
	lastWait time.Duration
}

func newTracker(c Config) *tracker {
	return &tracker{
		Config: c, loop: loop.NewVirtual(), meter: dispatch.NewMeter(c.Billing),
		replies: replyReader{relay: c.Relay},
		retries: newRetries(),
		sets:    sets{names: map[uint64]string{}, uses: map[string]int{}},
		groups:  map[groupKey]*iteration{}, unended: map[int64]*iteration{},
	}
}

func (t *tracker) see(s sighting) {
	t.loop.Advance(s.at)
	if s.ended {
		t.endAttempt(s.exchange, s.at)
		return
	}
	s.start = s.at
	t.beginAttempt(s.exchange)
}

func (t *tracker) beginAttempt(x *exchange) {
	identity, group := t.retries.identify(x), groupOf(x.request.Header, t.GroupBy)
	c := t.retries.find(x, identity, group, t.groupsHold)
	if c == nil {
		c = t.beginCall(x, identity, group)
	} else {
		t.stopWaiting(c)
		c.lastWait = x.start - c.End
		c.Backoff += c.lastWait
		t.groupsHold = t.groupsHold || group != 0 && group == c.group
	}
	c.Attempts++
	t.retries.most[c.client] = max(t.retries.most[c.client], c.Attempts)
	x.call = c
}

func (t *tracker) beginCall(x *exchange, identity, group uint64) *call {
	r := t.requests.read(x)
	c := &call{
		request: r, client: clientOf(x.request.Header), identity: identity, group: group,
		set: setOf(r.Questions), readable: r != unreadable,
	}
	c.ID, c.Request, c.Node, c.Due = t.calls, t.calls+1, t.sets.name(c.set, r), x.start
	t.calls++
	seen := &record.Seen{Grouped: group != 0}
	var state traffic.State
	if r != unreadable {
		state = t.Traffic.State(r)
		seen.Subject, seen.Bytes, seen.Questions = strconv.FormatUint(state.Hash, 10), state.Bytes, len(r.Questions)
	}
	t.join(c, groupKey{seen.Grouped, cmp.Or(group, state.Hash, identity)})
	c.takeTurn(state.Hash)
	seen.Turn = c.turn
	start := c.CallStart
	start.Seen = seen
	t.Sink.Add(record.Event{CallStart: &start})
	if r != unreadable {
		t.Traffic.SetClient(traffic.Client{Wire: x.wire.Name, Model: r.Model, Retry: c.client})
		t.Traffic.Add(c.asTraffic(state))
	} else {
		t.unread++
	}
	return c
}

func (c *call) asTraffic(state traffic.State) traffic.Call {
	questions := c.request.Questions
	line := traffic.Call{
		ID: c.ID, Iteration: c.Iteration, At: c.Due, State: state, Questions: questions,
		Merged: dispatch.LooksMerged(questions),
	}
	var last time.Duration
	for _, place := range c.after {
		awaited := c.iteration.calls[place]
		last = max(last, awaited.End)
		line.After, line.Think = append(line.After, awaited.ID), c.Due-last
	}
	return line
}

func (t *tracker) endAttempt(x *exchange, now time.Duration) {
	c := x.call
	reply, cause := t.replies.read(x, c.request)
	bill := t.meter.Bill(c.request, &reply)
	connect := min(x.connect, now-x.start)
	c.End, c.Cause, c.Message = now, cause, reply.Message
	c.Connect += connect
	c.Wire += now - x.start - connect
	c.bill.InputTokens += bill.InputTokens
	c.bill.Cost += bill.Cost
	c.bill.OffList = c.bill.OffList || bill.OffList && !x.unsent
	a := &record.Attempt{
		Request: c.Request, Number: c.Attempts, Iteration: c.Iteration, Calls: []int64{c.ID},
		Questions: len(c.request.Questions), Start: x.start, End: now, Connect: connect, Provider: reply.Provider,
		Status: reply.Status, Fault: string(reply.Fault), Message: reply.Message, Model: reply.Model,
		InputTokens: int(bill.InputTokens), OutputTokens: reply.Usage.Output, Estimated: bill.Estimated,
		MadeUp: reply.MadeUp,
	}
	if bill.OffList && !x.unsent {
		a.Cost = &bill.Cost
	}
	t.Sink.Add(record.Event{Attempt: a})

	if !reply.OK() && t.retries.count < mostHeld {
		if until, ok := t.retries.expect(c, reply); ok {
			c.retry = t.loop.At(until, func() {
				t.stopWaiting(c)
				t.endCall(c)
			})
			return
		}
	}
	t.endCall(c)
}

func (t *tracker) stopWaiting(c *call) {
	c.retry.Stop()
	c.retry = nil
	t.retries.remove(c)
}

func (t *tracker) endCall(c *call) {
	c.Outcome, c.InputTokens = record.OK, c.bill.InputTokens
	if c.Cause != "" {
		c.Outcome = record.Failed
	}
	if c.bill.OffList {
		c.Cost = &c.bill.Cost
	}
	t.Sink.Add(record.Event{Call: &c.Call})
	c.request = nil
	t.leave(c)
}

// finish ends what is over. Calls in flight, and those that their client would still have retried, stay unfinished.
func (t *tracker) finish(end record.End) {
	t.loop.Advance(end.At)
	for _, id := range slices.Sorted(maps.Keys(t.unended)) {
		it := t.unended[id]
		for _, c := range it.calls {
			if c.retry != nil && t.retries.spent(c) {
				t.stopWaiting(c)
				t.endCall(c)
			}
		}
		if it.open == 0 {
			t.endIteration(it)
		}
	}
	t.Sink.Add(record.Event{End: &end})
	t.Traffic.End(traffic.End{Unreadable: t.unread, Missed: end.Missed})
}
