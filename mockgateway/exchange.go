package mockgateway

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
)

// An exchange is one attempt inside the model. Faults shape it when it
// arrives. Then it waits for its connection, for a slot, and for its answer.
type exchange struct {
	request       *jev.Request
	connectionAge time.Duration
	done          func()

	model   *Model
	key     luck.Key
	arrived time.Duration
	began   time.Duration // when the work on it started
	timer   *loop.Timer
	over    bool

	reply   jev.Reply
	refusal *wire.Refusal
	damage  damage
	garbled bool          // the body is not one that a client will accept in full
	fixed   time.Duration // if set, the time to answer
	stall   time.Duration // added to the time to answer
	queue   *queue
	ended   []func(answered bool)
}

// A damage is a way to spoil a reply as it is sent.
type damage uint8

const (
	intact damage = iota
	reset
	cutOff
	notJSON
)

func (x *exchange) elapsed() time.Duration { return x.arrived - x.model.origin }

func (x *exchange) failed() bool { return !x.reply.OK() }

func (x *exchange) refuse(r *wire.Refusal) {
	x.refusal = r
	x.reply = jev.Reply{Status: r.Status, Message: r.Message, Connect: x.reply.Connect}
}

// breakOff keeps the answers, of which a server may send a part.
func (x *exchange) breakOff(d damage, status int, cause string) {
	x.damage, x.reply.Status, x.reply.Fault = d, status, jev.Broken
	x.reply.Message = "the connection broke before the whole response came: " + cause
}

func (x *exchange) nudge(k luck.Key, size Share) {
	for i, q := range x.request.Questions {
		x.reply.Answers[i] = nudge(k.With(q.Digest), q.Type, x.reply.Answers[i], size)
	}
}

// appendBody appends the body of the reply on wire w, and returns its status.
func (x *exchange) appendBody(dst []byte, w *wire.Wire, stamp wire.Stamp) (body []byte, status int) {
	switch {
	case x.refusal != nil:
		return w.AppendRefusal(dst, x.refusal)
	case x.damage == notJSON:
		return append(dst, proxyPage...), 200
	}
	return w.AppendReply(dst, x.request, &x.reply, stamp), 200
}

func (x *exchange) start() {
	if x.reply.Connect > 0 {
		x.timer = x.model.loop.At(x.arrived+x.reply.Connect, x.connected)
		return
	}
	x.connected()
}

func (x *exchange) connected() {
	if x.queue != nil && x.refusal == nil {
		x.queue.enter(x)
		return
	}
	x.begin()
}

func (x *exchange) begin() {
	m := x.model
	x.began = m.loop.Now()
	switch {
	case m.latency.Error > 0 && (x.refusal != nil || x.damage == reset):
		x.endAfter(time.Duration(m.latency.Error))
	case x.fixed > 0:
		x.endAfter(x.fixed)
	case m.latency.Settle > 0:
		x.timer = m.loop.At(x.began+time.Duration(m.latency.Settle), x.work)
	default:
		x.work()
	}
}

func (x *exchange) work() {
	m := x.model
	d := m.latency.draw(x.key.With(drawLatency), m.inFlight, len(x.request.Questions))
	x.endAfter(max(d, time.Duration(m.latency.Settle)))
}

func (x *exchange) endAfter(d time.Duration) {
	d += x.stall
	x.reply.Provider = d.Truncate(time.Millisecond)
	x.timer = x.model.loop.At(x.began+d, x.finish)
}

func (x *exchange) finish() {
	x.leave(!x.failed())
	x.done()
}

// abandon ends the exchange without a reply. It does nothing once the exchange is over.
func (x *exchange) abandon() {
	if !x.over {
		x.timer.Stop()
		x.leave(false)
	}
}

func (x *exchange) leave(answered bool) {
	x.over = true
	x.model.inFlight--
	for _, fn := range x.ended {
		fn(answered)
	}
}

// retryAfter asks the client to wait, in the whole seconds of a Retry-After header.
func (x *exchange) retryAfter(seconds float64) {
	x.reply.RetryAfter = time.Duration(math.Ceil(min(seconds, maxDuration.Seconds()))) * time.Second
	x.reply.HasRetryAfter = true
}
