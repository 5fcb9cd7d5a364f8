package mockgateway

import "github.com/jevprobe/probe/internal/luck"

// Crosstalk makes the questions of one request disturb each other's answers.
// The same questions about the same state are always disturbed alike.
type Crosstalk struct {
	// Size is about how far a top probability moves.
	Size Share `json:"size"`
	Span
}

func (f *Crosstalk) arm(key luck.Key) strike {
	return func(x *exchange, _ luck.Key) {
		if len(x.request.Questions) == 1 {
			return
		}
		var company uint64
		for _, q := range x.request.Questions {
			company += q.Digest
		}
		x.nudge(key.For(x.request.State.Canonical).With(company), f.Size)
	}
}
