package profile

import "time"

// A Range is the load under which a profile was measured. Outside it, the profile is a guess.
type Range struct {
	Target    string   `json:"target"`
	Length    Duration `json:"length"` // of the run
	Attempts  int      `json:"attempts,omitempty"`
	InFlight  Span     `json:"in_flight"`
	Questions Span     `json:"questions"` // in a request
	Tokens    Span     `json:"tokens"`    // likewise
	Busiest   []Peak   `json:"busiest"`
	// Worth is how many independent attempts they are worth, if faults in bunches make that fewer.
	Worth int `json:"worth,omitempty"`
	// WorkVaries is set at a queue. It is the standard deviation of the work on an attempt, over its mean.
	WorkVaries float64 `json:"work_varies,omitempty"`
	// Mock is set if the target was the mock. It has the mock's settings, each with any value after a space.
	Mock []string `json:"mock,omitempty"`
	// Connection has, in the same form, what else it takes to reach any other target. It holds no secret.
	Connection []string `json:"connection,omitempty"`
	// Doubts are reasons not to rely on the profile even inside the range.
	Doubts []string `json:"doubts,omitempty"`
}

// A Span is the values from Least to Most.
type Span struct {
	Least int `json:"least"`
	Most  int `json:"most"`
}

// A Peak is the most requests, and the most input tokens, in any stretch of one length.
type Peak struct {
	Per      Duration `json:"per" range:"positive"`
	Requests int      `json:"requests"`
	Tokens   int      `json:"tokens"`
}

// UnmarshalText reads what MarshalText wrote, as a record holds it.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(string(text))
	*d = Duration(parsed)
	return err
}
