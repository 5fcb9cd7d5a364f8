package mockgateway

import "github.com/jevprobe/probe/internal/luck"

// An Outage refuses every attempt in its span.
type Outage struct {
	Status Status `json:"status,omitempty"`
	Span
}

func (f *Outage) arm(key luck.Key) strike {
	return (&Errors{Status: f.Status, Rate: 1}).arm(key)
}
