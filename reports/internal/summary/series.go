package summary

import "time"

// A Series is the run in equal steps of time.
type Series struct {
	Step   time.Duration
	Points []Point // at most 128
}

// A Point covers one step from Start. Divide a count by the step for a rate.
type Point struct {
	Start time.Duration

	Due, Dropped             int64 // iterations that came due in the step
	Calls                    int64 // calls that came due in it
	OK, Failed               int64 // calls that ended in it
	Attempts, FailedAttempts int64 // attempts that began in it

	// The latency in milliseconds, to two digits, of the ok calls that came due in the step.
	P50, P95, Max Figure
}
