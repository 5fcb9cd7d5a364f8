package client

import "time"

// A preset is the behaviour of one client library.
type preset struct {
	Policy
	maxInFlight int
	timeout     time.Duration // 0 when the library has none
}

var aiSDK = Policy{
	Name: "ai-sdk", Attempts: 3, Backoff: 2 * time.Second,
	statuses: []int{408, 409, 429}, serverErrors: true, maxRetryAfter: time.Minute - 1,
}

var presets = []preset{
	{Policy: aiSDK},
	{Policy: Policy{
		Name: "typesafe-sdk", Attempts: 3, Backoff: 500 * time.Millisecond, MaxBackoff: 5 * time.Second, Jitter: 0.25,
		statuses: []int{408, 429}, serverErrors: true, timeouts: true, maxRetryAfter: time.Minute,
	}, timeout: 10 * time.Second},
	{Policy: Policy{
		Name: "jevchain", Attempts: 3, Backoff: 250 * time.Millisecond, MaxBackoff: 4 * time.Second, Jitter: 0.25,
		statuses: []int{408, 409, 429, 500, 502, 503, 504, 529}, timeouts: true, maxRetryAfter: 30 * time.Second, only429: true,
	}, maxInFlight: 8, timeout: 10 * time.Second},
	{Policy: Policy{
		Name: "huncho", Attempts: 5, Backoff: 400 * time.Millisecond, MaxBackoff: 8 * time.Second,
		statuses: []int{408, 429, 500, 502, 503, 529},
	}},
	{Policy: variant(aiSDK, "ai-sdk-outer", 3, 3*time.Second, 6*time.Second, 12*time.Second, 24*time.Second)},
	// It keeps the AI SDK's rules, so that raising its attempts retries something.
	{Policy: variant(aiSDK, "none", 1)},
}

func variant(p Policy, name string, attempts int, rounds ...time.Duration) Policy {
	p.Name, p.Attempts, p.rounds = name, attempts, rounds
	return p
}

// Presets names the retry presets.
func Presets() []string {
	names := make([]string, len(presets))
	for i, p := range presets {
		names[i] = p.Name
	}
	return names
}
