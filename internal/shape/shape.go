// Package shape has the names under which a record, a scenario file and a flag know the shapes of load,
// and reads their rates and stages.
package shape

// The families of load.
const (
	Burst      = "burst"  // all at once
	OpenLoop   = "open"   // on a schedule, whatever the target does
	ClosedLoop = "closed" // each when a slot frees
)

// The patterns of an open loop's arrivals.
const (
	Constant = "constant"
	Poisson  = "poisson"
	Ramp     = "ramp"    // from nothing up to the rate
	Replay   = "replay"  // at the cases' at_ms
	Traffic  = "traffic" // at the times of a capture or a log
	Survey   = "survey"  // steered by the answers, up to the rate
)

// Patterns are those that a user can name.
var Patterns = []string{Constant, Poisson, Ramp, Replay}
