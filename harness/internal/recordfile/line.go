// Package recordfile writes and reads record.jsonl, and merges the records of a run's shards.
package recordfile

import "github.com/jevprobe/probe/record"

// A line is an object of one member, whose key is one of these.
const (
	runKey            = "run"
	iterationStartKey = "iteration_start"
	callStartKey      = "call_start"
	attemptKey        = "attempt"
	callKey           = "call"
	nodeKey           = "node"
	iterationKey      = "iteration"
	endKey            = "end"
)

// member is the line's key, and the field that is set.
func member(e *record.Event) (key string, value any) {
	switch {
	case e.CallStart != nil:
		return callStartKey, e.CallStart
	case e.Call != nil:
		return callKey, e.Call
	case e.Attempt != nil:
		return attemptKey, e.Attempt
	case e.IterationStart != nil:
		return iterationStartKey, e.IterationStart
	case e.Iteration != nil:
		return iterationKey, e.Iteration
	case e.Node != nil:
		return nodeKey, e.Node
	case e.Run != nil:
		return runKey, e.Run
	}
	return endKey, e.End
}
