package summary

import "time"

// A Series is the run in equal steps of time.
type Series struct {
	Step   time.Duration
	Points []Point // at most 128

	Drain    Point         // the part of their counts that came from the last due time on
	PeakOver time.Duration // what PeakCalls are counted over; 0 if a step is no longer than that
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

	PeakCalls int64 // the most that came due in one part of it

	// An incident's close-up has these too, and its latencies are of iterations.
	Lost int64
	Mean Figure
}

// Add takes in the counts of another point, or with a sign of -1 gives them up.
func (p *Point) Add(other Point, sign int64) {
	p.Due += sign * other.Due
	p.Dropped += sign * other.Dropped
	p.Calls += sign * other.Calls
	p.OK += sign * other.OK
	p.Failed += sign * other.Failed
	p.Attempts += sign * other.Attempts
	p.FailedAttempts += sign * other.FailedAttempts
	p.PeakCalls = max(p.PeakCalls, sign*other.PeakCalls)
}
