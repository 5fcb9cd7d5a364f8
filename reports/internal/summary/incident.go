package summary

// An Incident is a part of a run in which failures, latency or load stood out from the rest.
// Its times count from the start of the run, and its figures are of the iterations that were due in it.
type Incident struct {
	By string `json:"by"` // ByFailures, ByLatency or ByLoad: the first of them that stood out
	// Cause is the commonest status or fault of its failures, or else the part of a call's time that was the longest.
	Cause string `json:"cause,omitempty"`
	From  Figure `json:"from_ms"`
	To    Figure `json:"to_ms"`

	Iterations     int64  `json:"iterations"`
	Lost           int64  `json:"lost"` // failed or dropped
	FailedAttempts int64  `json:"failed_attempts"`
	Slowest        Figure `json:"slowest_ms"` // of those that are ok or halted
	// PeakRate and UsualRate are null unless the load stood out.
	PeakRate  Figure `json:"peak_rate"`
	UsualRate Figure `json:"usual_rate"`

	CloseUp Series `json:"-"` // of the gravest few, with the time around them
}

// The ways in which an incident can stand out.
const (
	ByFailures = "failures"
	ByLatency  = "latency"
	ByLoad     = "load"
)

// The causes of an incident by latency.
const (
	SlowReplies = "slow replies"
	Queueing    = "queueing in the client"
	Retries     = "retries"
	Lateness    = "probe's own lateness"
)
