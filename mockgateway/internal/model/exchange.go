package model

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway/internal/answers"
)

// An Exchange is one attempt inside the model. Faults shape it when it
// arrives. Then it waits for its connection, for a slot, and for its answer.
type Exchange struct {
	// Whoever admits it sets these.
	Request       *jev.Request
	LongContext   bool // it asks for the higher limits on tokens
	ConnectionAge time.Duration
	Done          func()

	// These tell how it ended.
	Reply   gateway.Reply
	Refusal *wire.Refusal
	Damage  Damage

	model   *Model
	key     luck.Key
	asked   int // questions; the Request may be another's once this is abandoned
	arrived time.Duration
	began   time.Duration // when the work on it started
	timer   *loop.Timer
	over    bool
	garbled bool          // the body is not one that a client will accept in full
	fixed   time.Duration // if set, the time to answer
	stall   time.Duration // added to the time to answer
	delay   time.Duration // before it may take a slot
	queue   *queue
	ended   []func(answered bool)
}

// A Damage is a way to spoil a reply as it is sent. The zero value is none.
type Damage string

// The damages, by their names in a server's counts.
const (
	Reset   Damage = "reset"
	CutOff  Damage = "cut_off"
	NotJSON Damage = "not_json"
)

func (x *Exchange) elapsed() time.Duration { return x.arrived - x.model.origin }

func (x *Exchange) failed() bool { return !x.Reply.OK() }

func (x *Exchange) refuse(r *wire.Refusal) {
	x.Refusal = r
	x.Reply = gateway.Reply{Status: r.Status, Message: r.Message, Connect: x.Reply.Connect}
}

func (x *Exchange) perturb(k luck.Key, size profile.Share) {
	for i, q := range x.Request.Questions {
		x.Reply.Answers[i] = answers.Perturb(k.With(q.Digest), q.Type, x.Reply.Answers[i], size)
	}
}

// AppendBody appends the body of the reply on wire w, and returns its status.
func (x *Exchange) AppendBody(dst []byte, w *wire.Wire, stamp wire.Stamp) (body []byte, status int) {
	switch {
	case x.Refusal != nil:
		return w.AppendRefusal(dst, x.Refusal)
	case x.Damage == NotJSON:
		return append(dst, proxyPage...), 200
	}
	return w.AppendReply(dst, x.Request, &x.Reply, stamp), 200
}

func (x *Exchange) start() {
	wait := x.Reply.Connect
	if x.Refusal == nil {
		wait += x.delay + time.Duration(x.model.profile.Latency.Transit)
	}
	if wait > 0 {
		x.timer = x.model.loop.At(x.arrived+wait, x.connected)
		return
	}
	x.connected()
}

func (x *Exchange) connected() {
	if x.queue != nil && x.Refusal == nil {
		x.queue.enter(x)
		return
	}
	x.begin()
}

func (x *Exchange) begin() {
	m := x.model
	x.began = m.loop.Now()
	switch {
	case m.profile.Latency.Error > 0 && (x.Refusal != nil || x.Damage == Reset):
		x.endAfter(time.Duration(m.profile.Latency.Error))
	case x.fixed > 0:
		x.endAfter(x.fixed)
	case m.profile.Latency.Settle > 0:
		x.timer = m.loop.At(x.began+time.Duration(m.profile.Latency.Settle), x.work)
	default:
		x.work()
	}
}

func (x *Exchange) work() {
	m := x.model
	d := m.profile.Latency.Draw(x.key.With(drawLatency), m.inFlight, x.asked, x.Reply.Usage.Input)
	x.endAfter(max(d, time.Duration(m.profile.Latency.Settle)))
}

func (x *Exchange) endAfter(d time.Duration) {
	d += x.stall
	x.Reply.Provider = d.Truncate(time.Millisecond)
	x.timer = x.model.loop.At(x.began+d, x.finish)
}

func (x *Exchange) finish() {
	wanted := !x.over
	x.leave(!x.failed())
	if wanted {
		x.Done()
	}
}

// Abandon ends the exchange without a reply. It reports false if that was over already.
func (x *Exchange) Abandon() bool {
	if x.over {
		return false
	}
	x.over = true
	sent := x.model.loop.Now() >= x.arrived+x.Reply.Connect
	if x.queue != nil && x.queue.worksOn && sent && x.stall == 0 {
		return true
	}
	x.timer.Stop()
	x.leave(false)
	return true
}

func (x *Exchange) leave(answered bool) {
	x.over = true
	x.model.inFlight--
	for _, fn := range x.ended {
		fn(answered)
	}
}

// retryAfter asks the client to wait, in the whole seconds of a Retry-After header.
func (x *Exchange) retryAfter(seconds float64) {
	x.Reply.RetryAfter = time.Duration(math.Ceil(min(seconds, profile.MaxDuration.Seconds()))) * time.Second
	x.Reply.HasRetryAfter = true
}
