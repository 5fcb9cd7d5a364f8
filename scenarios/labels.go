package scenarios

import (
	"sync/atomic"

	"github.com/cespare/xxhash/v2"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/jev"
)

// maxDerivedLabels is several for each iteration that can be unfinished.
const maxDerivedLabels = 1 << 19

// A labelKey names a state and a question's digest.
type labelKey struct{ state, question uint64 }

// derivedLabels are those of recent calls about a state that a node made from
// its input. The mock sees only that state, and could not find the input from it.
type derivedLabels struct {
	atomic.Pointer[lru.Cache[labelKey, int]]
}

func (d *derivedLabels) cache() *lru.Cache[labelKey, int] {
	if d.Load() == nil {
		cache, _ := lru.New[labelKey, int](maxDerivedLabels) // it refuses only a size below 1
		d.CompareAndSwap(nil, cache)
	}
	return d.Load()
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
	if call.State.Canonical != in.state.Canonical {
		for i, label := range labels {
			if label != jev.NoLabel {
				s.derived.cache().Add(labelKey{xxhash.Sum64String(call.State.Canonical), call.Questions[i].Digest}, label)
			}
		}
	}
	return labels
}

// Truth returns the right answer to q about state, or jev.NoLabel. It is safe for concurrent use.
func (s *Scenario) Truth(state jev.State, q *jev.Question) int {
	if cache := s.derived.Load(); cache != nil {
		if label, ok := cache.Peek(labelKey{xxhash.Sum64String(state.Canonical), q.Digest}); ok {
			return label
		}
	}
	return s.inputs.truth(state, q)
}
