package scenarios

import (
	"github.com/cespare/xxhash/v2"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/jev"
)

// maxDerivedLabels is several for each iteration that can be unfinished.
const maxDerivedLabels = 1 << 19

// A labelKey names a state and a question's digest.
type labelKey struct{ state, question uint64 }

// ForRun returns s for the use of one run and its mock. The mock sees only the state that a node made from
// an input, and could not find the input from it, so the copy remembers the labels of its recent calls.
func (s *Scenario) ForRun() *Scenario {
	own := *s
	own.derived, _ = lru.New[labelKey, int](maxDerivedLabels) // it refuses only a size below 1
	return &own
}

// labels returns the right answers to a call's questions, appended to room if they are not at hand.
func (s *Scenario) labels(in *input, call *client.Call, room []int) []int {
	labels := in.labels
	if call.Keys != nil {
		labels = room
		for i, q := range call.Questions {
			labels = append(labels, s.inputs.label(in, call.Keys[i], q.Question))
		}
	}
	if s.derived == nil || call.State.Canonical == in.state.Canonical {
		return labels
	}
	state := xxhash.Sum64String(call.State.Canonical)
	for i, label := range labels {
		// The first label stands, so that the answer about a state does not depend on when it is asked.
		key := labelKey{state, call.Questions[i].Digest}
		if _, known := s.derived.Get(key); !known && label != jev.NoLabel {
			s.derived.Add(key, label)
		}
	}
	return labels
}

// Truth returns the right answer to q about state, or jev.NoLabel. It is safe for concurrent use.
func (s *Scenario) Truth(state jev.State, q *jev.Question) int {
	if s.derived != nil && s.derived.Len() > 0 {
		if label, ok := s.derived.Peek(labelKey{xxhash.Sum64String(state.Canonical), q.Digest}); ok {
			return label
		}
	}
	return s.inputs.truth(state, q)
}
