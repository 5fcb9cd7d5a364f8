package dispatch

import (
	"fmt"
	"math"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/setting"
)

// This file describes settings to those who advise on them.

// Preset is a preset's own settings, with batching off.
func Preset(name string) Settings {
	p, _ := findPreset(name)
	return p.Settings
}

// AsPreset is s under another preset's rules, with the attempts of one round.
func AsPreset(s Settings, name string) Settings {
	p, _ := policyOf(s)
	s.Retry, s.Attempts = name, p.inRound()
	return s
}

// Typed is each setting as a user would type it. A back-off with no cap has no entry for one.
func Typed(s Settings) map[setting.Name]string {
	s = AsPreset(s, s.Retry)
	typed := map[setting.Name]string{}
	for _, d := range Declarations {
		typed[d.Name] = fmt.Sprint(d.In(s))
		if d.CanBeOff() && d.In(s).IsZero() {
			typed[d.Name] = "off"
		}
	}
	if s.Timeout%time.Second == 0 {
		typed[setting.Timeout] = fmt.Sprintf("%ds", s.Timeout/time.Second)
	}
	if s.Window == 0 {
		typed[setting.BatchWindow] = "0"
	}
	if !s.Batching {
		typed[setting.BatchWindow] = "off"
	}
	if s.MaxBackoff == 0 {
		delete(typed, setting.RetryMaxBackoff)
	}
	return typed
}

// Rules are the replies that a preset retries, and when it obeys Retry-After.
type Rules struct {
	Statuses              []int
	ServerErrors, Only429 bool
	MaxRetryAfter         time.Duration
}

// RulesOf gives a preset's rules.
func RulesOf(preset string) Rules {
	p, _ := findPreset(preset)
	return Rules{p.statuses, p.serverErrors, p.only429, p.maxRetryAfter.Truncate(time.Millisecond)}
}

// InOutage is the most attempts that one request starts in so long an outage, be the target refusing or silent.
func InOutage(s Settings, length time.Duration) int {
	var refused, unanswered int
	p, _ := policyOf(s)
	var waited time.Duration
	hedges, silence := s.Hedge > 0 && s.Hedge < s.Timeout, s.Timeout
	if hedges {
		silence += s.Hedge // the hedge has its own timeout
	}
	for n := range p.inRound() {
		if n > 0 {
			waited += time.Duration(float64(p.wait(n)) * (1 - s.Jitter))
		}
		start := waited + time.Duration(n)*silence
		if waited < length {
			refused++
		}
		if start < length {
			unanswered++
		}
		if hedges && start+s.Hedge < length {
			unanswered++
		}
	}
	return max(refused, unanswered)
}

// Span is the longest that one request backs off in all, Retry-After apart.
func Span(s Settings) time.Duration {
	p, _ := policyOf(s)
	var round time.Duration
	for failures := 1; failures < p.inRound(); failures++ {
		round += p.wait(failures)
	}
	span := round
	for _, wait := range p.rounds[:p.Attempts/p.inRound()-1] {
		span += wait + round
	}
	return span
}

// Reach is how far some runs went toward their client's limits. A limit that they never came to had no part in them.
type Reach struct {
	longest  time.Duration // of an attempt
	inFlight int           // the most at once
	failures int           // the most of one request
}

func (r *Reach) see(a *Attempt, reply *gateway.Reply, now time.Duration, inFlight int) {
	r.longest, r.inFlight = max(r.longest, now-a.Start), max(r.inFlight, inFlight)
	if !reply.OK() {
		r.failures = max(r.failures, a.Number)
	}
}

// Alike reports whether simulations that were made with one of the settings would surely go the same with the other.
func (r *Reach) Alike(a, b Settings) bool { return r.felt(a) == r.felt(b) }

// felt is s without the limits that lie out of reach.
func (r *Reach) felt(s Settings) Settings {
	p, _ := policyOf(s)
	if r.failures == 0 || s.Attempts == 1 {
		s.Backoff, s.MaxBackoff = 0, 0
	}
	if r.failures < p.inRound() && (r.failures < 2 || len(p.rounds) == 0) {
		s.Attempts = math.MaxInt
	}
	if r.longest < s.Hedge || s.Hedge >= s.Timeout {
		s.Hedge = 0
	}
	if r.longest < s.Timeout {
		s.Timeout = math.MaxInt64
	}
	if r.inFlight < s.MaxInFlight {
		s.MaxInFlight = 0
	}
	return s
}
