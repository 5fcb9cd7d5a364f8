package summary

// Capture is what only the capture of an application tells. The summary's Nodes are its sets of questions.
type Capture struct {
	GroupBy string `json:"group_by"`
	// These count calls: those that had that header, that asked several questions, and that could not be read.
	Grouped    int64 `json:"grouped_by_header"`
	Several    int64 `json:"with_several_questions"`
	Unreadable int64 `json:"unreadable"`

	Other   int64    `json:"other_requests"`  // passed on, but no calls
	Missed  int64    `json:"missed_attempts"` // passed on, but too fast to record
	Windows []Window `json:"windows"`         // shortest first
}

// A Window is what the batcher would have made of the calls, had they come at the same times.
type Window struct {
	Length   Figure `json:"window_ms"`
	Requests int64  `json:"requests"`
	Saved    int64  `json:"saved"`
}
