package dispatch

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/slice"
)

const usualMaxQuestions = 64

// nodeTimeout is how long Node waits for a reply when a library sets no limit.
const nodeTimeout = 300 * time.Second

var aiSDK = policy{
	Settings: Settings{Retry: "ai-sdk", Attempts: 3, Backoff: 2 * time.Second},
	statuses: []int{408, 409, 429}, serverErrors: true, cutOff: true, maxRetryAfter: time.Minute - 1,
}

// A preset is the behaviour of one client library.
var presets = []policy{
	aiSDK,
	{
		Settings: Settings{
			Retry: "typesafe-sdk", Attempts: 3, Backoff: 500 * time.Millisecond, MaxBackoff: 5 * time.Second,
			Jitter: 0.25, Timeout: 10 * time.Second,
		},
		statuses: []int{408, 429}, serverErrors: true, cutOff: true, unreadable: true,
		maxRetryAfter: time.Minute, pastIsNow: true,
	}, {
		Settings: Settings{
			Retry: "jevchain", Attempts: 3, Backoff: 250 * time.Millisecond, MaxBackoff: 4 * time.Second, Jitter: 0.25,
			Timeout: 10 * time.Second, MaxInFlight: 8,
		},
		statuses: []int{408, 409, 429, 500, 502, 503, 504, 529}, cutOff: true,
		maxRetryAfter: 30 * time.Second, only429: true, pastIsNow: true,
	}, {
		Settings: Settings{Retry: "huncho", Attempts: 5, Backoff: 400 * time.Millisecond, MaxBackoff: 8 * time.Second},
		statuses: []int{408, 429, 500, 502, 503, 529},
	},
	variant(aiSDK, "ai-sdk-outer", 15, 3*time.Second, 6*time.Second, 12*time.Second, 24*time.Second),
	variant(aiSDK, "none", 1), // it keeps the AI SDK's rules, so that raising its attempts retries something
}

func variant(p policy, name string, attempts int, rounds ...time.Duration) policy {
	p.Retry, p.Attempts, p.rounds = name, attempts, rounds
	return p
}

// Presets names the retry presets.
func Presets() []string { return slice.Map(presets, func(p policy) string { return p.Retry }) }

// findPreset gives a preset, with the defaults where its library has nothing to say.
func findPreset(name string) (policy, error) {
	for _, p := range presets {
		if strings.EqualFold(p.Retry, name) {
			p.MaxQuestions, p.Timeout = usualMaxQuestions, cmp.Or(p.Timeout, nodeTimeout)
			return p, nil
		}
	}
	err := fmt.Errorf("there is no preset %q; choose from %s", name, strings.Join(Presets(), ", "))
	return policy{}, setting.Retry.Wrap(err)
}
