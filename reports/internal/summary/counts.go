package summary

// Counts is a run's progress, warm-up included.
type Counts struct {
	Started, Ended       int64 // iterations; a dropped one is in both
	Failed, Dropped      int64 // iterations
	CallsOK, CallsFailed int64
	CallsInFlight        int64
	Attempts, Retries    int64 // that have ended
	InputTokens          int64
	Cost                 float64 // in US dollars
}
