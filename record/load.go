package record

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/shape"
)

// Load is when iterations are due: all at once, at a Rate, in Stages, as Traffic came, or Concurrency
// at a time. With both Iterations and Duration, the first to be reached ends it.
type Load struct {
	Shape       string        `json:"shape"`                // burst, open or closed; a run derives it from the rest
	Iterations  int64         `json:"iterations,omitempty"` // 0 when only Duration ends the load
	Duration    time.Duration `json:"duration,omitempty"`   // after which no iteration starts, and the rest finish
	Rate        float64       `json:"rate,omitempty"`       // a second; a ramp's last
	Arrivals    string        `json:"arrivals,omitempty"`   // constant, poisson, ramp or replay
	Concurrency int           `json:"concurrency,omitempty"`
	Stages      string        `json:"stages,omitempty"`   // so long at such a rate, in turn: "1m:10,30s:120"
	Deadline    time.Duration `json:"deadline,omitempty"` // gives an iteration up this long after it was due
	// Warmup leaves the iterations due before it out of every figure but the cost.
	Warmup time.Duration `json:"warmup,omitempty"`
	// WorstOver is the length of the stretches among which a report finds the worst; 0 for 10 s.
	WorstOver time.Duration `json:"worst_over,omitempty"`

	// Traffic is a capture's folder, or a log of times. A record has only its name. More Iterations or a longer
	// Duration than it holds play it again.
	Traffic string  `json:"traffic,omitempty"`
	Scale   float64 `json:"scale,omitempty"` // so many times its iterations, in the same time
	// Skip leaves out the start of the traffic.
	Skip time.Duration `json:"skip,omitempty"`
	// TrafficRate is its mean before Scale, and Rate that after it. A run derives both.
	TrafficRate float64 `json:"traffic_rate,omitempty"`
}

// AtOnce reports whether every iteration is due at the start.
func (l Load) AtOnce() bool { return l.Shape == shape.Burst }

// Closed reports whether an iteration waits for another to end.
func (l Load) Closed() bool { return l.Shape == shape.ClosedLoop }

// Even reports whether iterations are evenly spaced.
func (l Load) Even() bool { return strings.EqualFold(l.Arrivals, shape.Constant) }

// Ramped reports whether the rate rises from nothing.
func (l Load) Ramped() bool { return strings.EqualFold(l.Arrivals, shape.Ramp) }

// Replayed reports whether iterations are due at their cases' own times.
func (l Load) Replayed() bool { return strings.EqualFold(l.Arrivals, shape.Replay) }

// Steady reports whether Rate holds from start to end.
func (l Load) Steady() bool {
	return l.Rate > 0 && !l.Ramped() && l.Traffic == "" && l.Arrivals != shape.Survey
}

// Pace words how iterations come due, given Rate with its unit.
func (l Load) Pace(rate string) string {
	switch {
	case l.AtOnce():
		return "at once"
	case l.Closed():
		return fmt.Sprintf("%d at a time", l.Concurrency)
	case l.Traffic != "" && l.Scale != 1:
		return fmt.Sprintf("%s on average, %.6g times the traffic in %s", rate, l.Scale, l.Traffic)
	case l.Traffic != "":
		return rate + " on average, the traffic in " + l.Traffic
	case l.Stages != "":
		return "stages " + l.Stages + " " + l.Arrivals
	case l.Replayed():
		return "at the cases' own times"
	case l.Arrivals == shape.Survey:
		return "a survey up to " + rate
	case l.Ramped():
		return "a ramp up to " + rate
	}
	return rate + " " + cmp.Or(l.Arrivals, shape.Constant)
}

// IsWarmup reports whether an iteration was due during its own process's warm-up.
func (l Load) IsWarmup(it *IterationStart) bool { return l.Warmup > 0 && it.Due-it.Delay < l.Warmup }
