// Package model decides how long each attempt at the mock takes, whether it fails, and what it is answered.
package model

import (
	"cmp"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway/internal/answers"
)

// A Model is the mock as a gateway.Gateway: a state machine on one loop.
type Model struct {
	loop     *loop.Loop
	origin   time.Duration // when the schedules of faults start counting
	key      luck.Key
	profile  *profile.Profile
	answers  *answers.Generator
	faults   []fault
	decoder  wire.ReplyDecoder
	arrivals uint64
	inFlight int
	idle     int // connections that a simulated client holds open
}

// New returns a model on l. Without a truth it makes up a label for each state and question.
func New(l *loop.Loop, p *profile.Profile, seed uint64, truth func(jev.State, *jev.Question) int) *Model {
	key := luck.Key(seed).For("mock")
	m := &Model{loop: l, origin: l.Now(), key: key.For("attempts"), profile: p}
	m.answers = answers.New(p, key.For("answers"), truth)
	for i := range p.Faults {
		for _, kind := range p.Faults[i].Kinds() {
			m.faults = append(m.faults, fault{kind, effectOf(kind, key.For("faults").With(uint64(i)))})
		}
	}
	return m
}

// Send makes an attempt with no HTTP in between. The reply is what a client
// would make of a server's, and its connections are reused as a client's are.
func (m *Model) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	x := &Exchange{Request: a.Request, LongContext: m.profile.LongContext, ConnectionAge: warm}
	if m.idle == 0 {
		x.ConnectionAge = 0
	} else {
		m.idle--
	}
	x.Done = func() {
		if x.Reply.Fault != gateway.Broken {
			m.idle++
		}
		done(m.received(x))
	}
	m.Admit(x, a.Luck)
	return func() (unsent bool) {
		unsent = !x.over && m.loop.Now() < x.arrived+x.Reply.Connect
		x.Abandon()
		return unsent
	}
}

// received is the reply as a client sees it. A garbled one is put through the client's own decoder.
func (m *Model) received(x *Exchange) *gateway.Reply {
	r := &x.Reply
	switch {
	case x.garbled && r.Fault != gateway.Broken && x.Refusal == nil:
		body, status := x.AppendBody(nil, wire.Vercel, wire.Stamp{Time: time.Unix(0, 0).Add(profile.MaxDuration)})
		*r = gateway.Reply{Connect: r.Connect}
		m.decoder.Decode(r, wire.Vercel, x.Request.Questions, status, body)
	case x.failed():
		r.Answers, r.Model, r.Provider = nil, "", 0
		r.Usage, r.Cost, r.HasCost = gateway.Usage{}, 0, false
	}
	return &x.Reply
}

// warm is the age of a connection that was set up long ago.
const warm = profile.MaxDuration

// The draws that make an attempt.
const (
	drawLatency = iota
	drawNoise
	drawFault
)

// Admit decides how an attempt will end, and starts it on its way there.
func (m *Model) Admit(x *Exchange, attemptLuck uint64) {
	m.arrivals++
	m.inFlight++
	x.model, x.arrived, x.key = m, m.loop.Now(), m.key.With(cmp.Or(attemptLuck, m.arrivals))
	x.asked = len(x.Request.Questions)
	tokens := x.Request.EstimateTokens()
	if tokens > maxQuestionTokens && tooLong(x.Request, x.LongContext) { // that is the lowest limit
		x.refuse(wire.TooManyTokens)
	} else {
		m.answer(x, m.profile.Billing.Of(tokens))
	}
	for i, f := range m.faults {
		if !x.failed() && f.Covers(x.elapsed()) {
			f.apply(x, x.key.With(drawFault+uint64(i)))
		}
	}
	x.start()
}

// The service's limits on a request, in input tokens.
const (
	maxRequestTokens  = 65536  // the state and all questions
	maxQuestionTokens = 32768  // the state and the longest question
	longContextTokens = 262144 // in place of both
)

func tooLong(r *jev.Request, longContext bool) bool {
	state, all, longest := r.State.Tokens(), 0, 0
	for _, q := range r.Questions {
		all += q.Tokens()
		longest = max(longest, q.Tokens())
	}
	if longContext {
		return state+all > longContextTokens
	}
	return state+longest > maxQuestionTokens || state+all > maxRequestTokens
}

func (m *Model) answer(x *Exchange, tokens int) {
	r := x.Request
	x.Reply = gateway.Reply{
		Status:  200,
		Model:   r.Model,
		Answers: m.answers.Answer(r),
		Usage:   gateway.Usage{Input: tokens, Output: outputTokens(r.Questions)},
	}
	x.Reply.Cost, x.Reply.HasCost = gateway.ListPrice.Of(float64(x.Reply.Usage.Input)), true
	if m.profile.Answers.RepeatNoise > 0 {
		x.perturb(x.key.With(drawNoise), m.profile.Answers.RepeatNoise)
	}
}

// outputTokens fits the service's: 20 for one boolean, and about 68 for one question of each type.
func outputTokens(questions jev.Questions) int {
	tokens := 4
	for _, q := range questions {
		tokens += 16
		if q.Type != jev.Boolean {
			tokens += 3 * len(q.Options)
		}
	}
	return tokens
}
