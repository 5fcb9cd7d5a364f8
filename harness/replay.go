package harness

import "github.com/jevprobe/probe/harness/internal/replay"

// ReplayConfig names a journal, a scenario's decision and, if wanted, other thresholds and labels.
type ReplayConfig = replay.Options

// A ReplayResult says which outcomes change and, with labels, how well the answers were calibrated.
type ReplayResult = replay.Result

// ReplayJournal applies a decision's clauses again to the answers in a journal of
// probe's or huncho's. It makes no call.
func ReplayJournal(c ReplayConfig) (*ReplayResult, error) { return replay.Run(c) }
