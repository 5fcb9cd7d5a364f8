package dispatch

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/luck"
)

// A policy is when and after how long a request is tried again: settings, and their preset's rules.
type policy struct {
	Settings
	statuses      []int
	serverErrors  bool            // every status from 500 is retried too
	unreadable    bool            // a body that cannot be read is retried, whatever its status
	cutOff        bool            // a success that is cut off is retried
	pastIsNow     bool            // a Retry-After date in the past means at once, and is not ignored
	maxRetryAfter time.Duration   // the longest Retry-After that is obeyed; 0 for none
	only429       bool            // Retry-After counts on a 429 only
	rounds        []time.Duration // the waits before each repeat of all the attempts
}

// longestWait keeps an uncapped doubling from overflowing the clock.
const longestWait = 24 * time.Hour

// retryState is how far a request has come in its policy.
type retryState struct{ round, failures int }

func policyOf(s Settings) (policy, error) {
	p, err := findPreset(s.Retry)
	p.Settings = s
	return p, err
}

// inRound is how many of the attempts each round makes.
func (p *policy) inRound() int { return max(p.Attempts/(1+len(p.rounds)), min(p.Attempts, 1)) }

// Wait is how long a preset's library waits after so many failed attempts, the last with this reply, before
// jitter and however many attempts it is allowed. It reports false for a reply that the library never retries.
func Wait(preset string, failures int, reply *gateway.Reply) (time.Duration, bool) {
	p, _ := findPreset(preset) // an unknown one retries nothing
	p.Attempts, p.Jitter, p.rounds = math.MaxInt, 0, nil
	return p.next(&retryState{failures: failures - 1}, reply, 0)
}

// next says whether to try again after reply, and how long to wait first.
func (p *policy) next(s *retryState, reply *gateway.Reply, key luck.Key) (time.Duration, bool) {
	if reply.OK() {
		return 0, false
	}
	s.failures++
	if s.failures < p.inRound() && p.retries(reply) {
		if p.obeys(reply) {
			return max(reply.RetryAfter, 0), true
		}
		wait := p.wait(s.failures)
		if p.Jitter > 0 {
			cut := time.Duration(float64(wait) * p.Jitter * key.For("jitter").Uniform())
			wait -= cut.Round(time.Millisecond)
		}
		return max(wait, 0), true
	}
	// An outer loop knows a failure only by the inner one having retried.
	if s.failures < 2 || s.round == len(p.rounds) {
		return 0, false
	}
	s.round, s.failures = s.round+1, 0
	return p.rounds[s.round-1], true
}

func (p *policy) wait(failures int) time.Duration {
	ceiling := cmp.Or(p.MaxBackoff, longestWait)
	return time.Duration(min(math.Ldexp(float64(p.Backoff), failures-1), float64(ceiling)))
}

func (p *policy) retries(reply *gateway.Reply) bool {
	switch {
	case reply.Status == 0, reply.Unreadable && p.unreadable: // to Node's fetch, every such fault is the network's
		return true
	case reply.Fault == gateway.Broken:
		return p.cutOff
	}
	return p.serverErrors && reply.Status >= 500 || slices.Contains(p.statuses, reply.Status)
}

func (p *policy) obeys(reply *gateway.Reply) bool {
	if !reply.HasRetryAfter || p.maxRetryAfter == 0 || p.only429 && reply.Status != http.StatusTooManyRequests {
		return false
	}
	return reply.RetryAfter <= p.maxRetryAfter && (reply.RetryAfter >= 0 || p.pastIsNow)
}
