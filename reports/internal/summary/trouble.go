package summary

// Worst describes a run's worst stretches. A stretch holds the iterations that were due in it.
// Its times count from the start of the run.
type Worst struct {
	Over Figure `json:"over_ms"` // the length of a stretch

	Success     Figure `json:"success"` // the lowest of any stretch
	SuccessFrom Figure `json:"success_from_ms"`
	P95         Figure `json:"p95_ms"` // the highest, of iterations that are ok or halted
	P95From     Figure `json:"p95_from_ms"`

	// Stretches are surely worse than the rest of the run: at most one by its success, and one by its p95.
	Stretches []Stretch `json:"stretches"`

	// P95WithLost is the highest when lost iterations rank as infinitely slow, and Lost how many its stretch has.
	P95WithLost Figure `json:"-"`
	Lost        int64  `json:"-"`
}

// A Stretch is a part of a run.
type Stretch struct {
	By         string `json:"by"` // BySuccess or ByP95
	From       Figure `json:"from_ms"`
	To         Figure `json:"to_ms"`
	Iterations int64  `json:"iterations"`
	Success    Figure `json:"success"`
	P95        Figure `json:"p95_ms"`
	// Usual is the figure that By names: the success of the rest of the run, or the p95 of the median stretch.
	Usual Figure `json:"usual"`
}

// The ways in which a stretch can be worse.
const (
	BySuccess = "success"
	ByP95     = "p95"
)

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
