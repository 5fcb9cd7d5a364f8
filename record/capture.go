package record

// Capture describes a run that watched an application, and made no load of its own.
// Its Load has only a Shape, its Client is empty, and its nodes are the sets of questions that were asked.
type Capture struct {
	GroupBy string   `json:"group_by"`         // the header that ties the calls of an iteration together
	Faults  []string `json:"faults,omitempty"` // put in front of a target other than the mock
}

// Seen is what a capture knows of a call.
type Seen struct {
	// Subject is equal for calls about one state and model. It is a hash whose key is not kept.
	Subject   string `json:"subject,omitempty"`
	Bytes     int    `json:"bytes,omitempty"`     // of the state
	Questions int    `json:"questions,omitempty"` // 0 if the request could not be read
	// Turn counts the calls on its subject that it waited for, one after another. Only calls of one turn can merge.
	Turn    int  `json:"turn,omitempty"`
	Grouped bool `json:"grouped,omitempty"` // it had the header that Capture.GroupBy names
}
