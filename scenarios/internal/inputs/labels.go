package inputs

import (
	"github.com/cespare/xxhash/v2"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/jev"
)

// maxDerivedLabels is several for each iteration that can be unfinished.
const maxDerivedLabels = 1 << 19

// A labelKey names a state and a question's digest.
type labelKey struct{ state, question uint64 }

// Labels are the right answers during one run. Its mock sees only the state that a node made from an
// input, and could not find the input from it, so they remember those of recent calls.
type Labels struct {
	source  Source
	derived *lru.Cache[labelKey, int]
}

// NewLabels returns labels that remember nothing yet.
func NewLabels(s Source) *Labels {
	derived, _ := lru.New[labelKey, int](maxDerivedLabels) // it refuses only a size below 1
	return &Labels{s, derived}
}

// Of returns the right answers to a call's questions, appended to room if they are not at hand.
func (l *Labels) Of(in *Input, call *dispatch.Call, room []int) []int {
	labels := in.labels
	if call.Keys != nil {
		labels = room
		for i, q := range call.Questions {
			labels = append(labels, l.source.label(in, call.Keys[i], q.Question))
		}
	}
	if call.State.Canonical == in.State.Canonical {
		return labels
	}
	state := xxhash.Sum64String(call.State.Canonical)
	for i, label := range labels {
		// The first label stands, so that the answer about a state does not depend on when it is asked.
		key := labelKey{state, call.Questions[i].Digest}
		_, known := l.derived.Get(key)
		if !known && label != jev.NoLabel {
			l.derived.Add(key, label)
		}
	}
	return labels
}

// Truth returns the right answer to q about state, or jev.NoLabel. It is safe for concurrent use.
func (l *Labels) Truth(state jev.State, q *jev.Question) int {
	if l.derived.Len() > 0 {
		if label, ok := l.derived.Peek(labelKey{xxhash.Sum64String(state.Canonical), q.Digest}); ok {
			return label
		}
	}
	return l.source.truth(state, q)
}

// A tally counts one question's labels.
type tally struct{ ones, labels float64 }

func (t tally) with(label int) tally {
	return tally{t.ones + float64(booleanLabel(label == 1)), t.labels + float64(booleanLabel(label != jev.NoLabel))}
}

// baseRate starts from an even split, since a few labels say little.
func (t tally) baseRate() float64 { return (t.ones + 2) / (t.labels + 4) }
