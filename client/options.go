// Package client holds the choices of how a run batches, limits and retries its calls.
package client

import "time"

// Options are a user's choices. A zero field takes the preset's value or the default.
type Options struct {
	NoBatching   bool
	Batching     bool          // merge calls in the replay of a capture too, which otherwise takes a Window above 0
	Window       time.Duration // how long a call waits for others about its state; 0 is the same turn
	MaxQuestions int           // in one merged request

	Retry      string // the library to behave like, such as "ai-sdk"; the next four override its parts
	Attempts   int
	Backoff    *time.Duration
	MaxBackoff time.Duration
	Jitter     *float64

	MaxInFlight *int          // attempts at once; 0 for no limit
	Timeout     time.Duration // for one attempt
	Hedge       time.Duration // after which an attempt with no reply gets a second beside it; 0 for never
}
