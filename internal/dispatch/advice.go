package dispatch

import (
	"fmt"
	"time"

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
