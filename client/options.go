package client

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/record"
)

// Defaults where a preset has nothing to say.
const (
	DefaultMaxQuestions = 64
	defaultTimeout      = time.Minute
)

const maxAttempts = 100

// Options are a user's choices. A zero field takes the preset's value or the default.
type Options struct {
	NoBatching   bool
	Window       time.Duration // how long a call waits for others about its state; 0 is the same turn
	MaxQuestions int           // in one merged request

	Retry      string // one of Presets; the next four override its parts
	Attempts   int
	Backoff    *time.Duration
	MaxBackoff time.Duration
	Jitter     *float64

	MaxInFlight *int          // attempts at once; 0 for no limit
	Timeout     time.Duration // for one attempt
}

// Settings are Options with nothing left open.
type Settings struct {
	NoBatching   bool
	Window       time.Duration
	MaxQuestions int
	Policy       Policy
	MaxInFlight  int // 0 for no limit
	Timeout      time.Duration

	Model   string  // for calls that name none
	MaxCost float64 // in US dollars; 0 for no cap
}

// Resolve checks o and fills it in, from defaultPreset if it names no other.
func (o Options) Resolve(defaultPreset string) (Settings, error) {
	name := cmp.Or(o.Retry, defaultPreset, aiSDK.Name)
	i := slices.IndexFunc(presets, func(p preset) bool { return strings.EqualFold(p.Name, name) })
	if i < 0 {
		return Settings{}, fmt.Errorf("--retry: there is no preset %q; choose from %s", name, strings.Join(Presets(), ", "))
	}
	p := presets[i]
	s := Settings{
		NoBatching: o.NoBatching, Window: o.Window, MaxQuestions: cmp.Or(o.MaxQuestions, DefaultMaxQuestions), Policy: p.Policy,
		MaxInFlight: *cmp.Or(o.MaxInFlight, &p.maxInFlight), Timeout: cmp.Or(o.Timeout, p.timeout, defaultTimeout),
		Model: "jev-latest",
	}
	s.Policy.Attempts = cmp.Or(o.Attempts, p.Attempts)
	s.Policy.Backoff = *cmp.Or(o.Backoff, &p.Backoff)
	s.Policy.Jitter = *cmp.Or(o.Jitter, &p.Jitter)
	if s.Policy.MaxBackoff > 0 {
		s.Policy.MaxBackoff = max(p.MaxBackoff, s.Policy.Backoff)
	}
	s.Policy.MaxBackoff = cmp.Or(o.MaxBackoff, s.Policy.MaxBackoff)
	return s, s.check()
}

func (s *Settings) check() error {
	for _, d := range []struct {
		flag  string
		value time.Duration
	}{{"--batch-window", s.Window}, {"--timeout", s.Timeout}, {"--retry-backoff", s.Policy.Backoff}, {"--retry-max-backoff", s.Policy.MaxBackoff}} {
		if d.value < 0 || d.value > longestWait {
			return fmt.Errorf("%s must be from 0 to 24h, not %v", d.flag, d.value)
		}
	}
	switch {
	case s.NoBatching && s.Window != 0:
		return errors.New("--batch-window cannot both be off and have a length")
	case s.MaxQuestions < 1:
		return fmt.Errorf("--max-questions must be at least 1, not %d", s.MaxQuestions)
	case s.MaxInFlight < 0:
		return fmt.Errorf("--max-in-flight must be at least 1, or 0 for no limit, not %d", s.MaxInFlight)
	case s.Policy.Attempts < 1 || s.Policy.Attempts > maxAttempts:
		return fmt.Errorf("--retry-attempts must be from 1 to %d, not %d", maxAttempts, s.Policy.Attempts)
	case !(s.Policy.Jitter >= 0 && s.Policy.Jitter <= 1):
		return fmt.Errorf("--retry-jitter must be from 0 to 1, not %v", s.Policy.Jitter)
	}
	return nil
}

// Info describes the settings for the record.
func (s *Settings) Info() record.Client {
	return record.Client{
		Batching: !s.NoBatching, Window: s.Window, MaxQuestions: s.MaxQuestions,
		Retry: s.Policy.Name, Attempts: s.Policy.MostAttempts(), Backoff: s.Policy.Backoff,
		MaxBackoff: s.Policy.MaxBackoff, Jitter: s.Policy.Jitter, MaxInFlight: s.MaxInFlight, Timeout: s.Timeout,
	}
}
