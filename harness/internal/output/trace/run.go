// Package trace writes iterations in jevchain's trace format, and holds what
// the other accounts of an iteration share with it: ids, instants and errors.
package trace

import (
	"encoding/binary"
	"encoding/hex"
	"time"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/record"
)

// DecisionKind is the kind of node that behaves as a huncho does.
const DecisionKind = "decision"

// A Run places a run's iterations in the world.
type Run struct {
	Target    string
	Simulated bool
	zero      time.Time
	ids       luck.Key
}

// RunOf takes what it needs from a run's first event.
func RunOf(r *record.Run) Run {
	run := Run{Target: r.Target.Name, Simulated: r.Simulated, zero: r.Started, ids: luck.Key(r.Started.UnixNano())}
	if !r.Shard.StartAt.IsZero() {
		run.zero = r.Shard.StartAt
	}
	return run
}

// ID names an iteration, as jevchain names a run. It differs between runs with one seed.
func (r Run) ID(iteration int64) string {
	return "run_" + hex.EncodeToString(binary.BigEndian.AppendUint64(nil, uint64(r.ids.With(uint64(iteration)))))
}

// Time is an instant of the run on the wall clock.
func (r Run) Time(at time.Duration) time.Time { return r.zero.Add(at) }

// Stamp is Time as JavaScript writes it.
func (r Run) Stamp(at time.Duration) string {
	return r.Time(at).UTC().Format("2006-01-02T15:04:05.000Z")
}
