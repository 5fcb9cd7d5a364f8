package scenarios

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
)

// listed inputs are cases or examples.
type listed struct {
	cases    []cases.Case
	all      []cases.Case // with those that --states leaves out
	texts    []string     // an example's JSON, which for a number is not its state's
	numbers  []int32      // each case's state, from 1
	items    []int32      // each case's item, from 1; nil if states tell them apart
	first    map[string]int32
	arrivals []time.Duration

	// shared are the questions of every case that has none of its own. places
	// finds one of them by its id, and digests by any wording that stands for it.
	shared  jev.Questions
	places  map[string]int
	digests map[uint64]int

	// later has the labels of cases whose state is an earlier case's.
	later func() map[labelKey]int
}

func newListed(all []cases.Case, states int) (*listed, error) {
	if states > len(all) {
		return nil, fmt.Errorf("--states is %d, but there are only %d inputs", states, len(all))
	}
	whole := all
	if states > 0 {
		all = all[:states]
	}
	if len(all) == 0 {
		return nil, errors.New("there are no inputs")
	}
	l := &listed{cases: all, all: whole, numbers: make([]int32, len(all)), first: make(map[string]int32, len(all))}
	for i := range all {
		c := &all[i]
		if at, seen := l.first[c.State.Canonical]; seen {
			l.numbers[i] = l.numbers[at]
		} else {
			l.first[c.State.Canonical] = int32(i)
			l.numbers[i] = int32(len(l.first))
		}
		if c.HasAt {
			l.arrivals = append(l.arrivals, c.At)
		}
	}
	l.later = sync.OnceValue(l.indexLater)
	return l, nil
}

// numberItems tells apart cases that ask different things about one state: each is evidence of its own.
func (l *listed) numberItems() {
	if len(l.first) == len(l.cases) {
		return
	}
	items, numbers := make([]int32, len(l.cases)), map[luck.Key]int32{}
	for i := range l.cases {
		key := luck.Key(l.numbers[i])
		if questions := l.cases[i].Questions; !l.isShared(questions) {
			for _, q := range questions {
				key = key.With(q.Digest)
			}
		}
		if numbers[key] == 0 {
			numbers[key] = int32(len(numbers) + 1)
		}
		items[i] = numbers[key]
	}
	if len(numbers) > len(l.first) {
		l.items = items
	}
}

// sameAnswers reports whether a label for a is one for b too.
func sameAnswers(a, b *jev.Question) bool {
	return a == b || a.Type == b.Type && slices.Equal(a.Options, b.Options)
}

func (l *listed) at(n int64) input {
	n %= int64(len(l.cases))
	c := &l.cases[n]
	in := input{
		number: n, id: c.ID, json: c.State.JSON, state: c.State, stateNumber: int(l.numbers[n]),
		questions: c.Questions, labels: c.Labels,
		digest: xxhash.Sum64String(c.State.Canonical) >> 11, // 53 bits, which any JSON reader keeps whole
	}
	if l.items != nil {
		in.itemNumber = int(l.items[n])
	}
	if l.texts != nil {
		in.json = l.texts[n]
	}
	return in
}

func (l *listed) isShared(questions jev.Questions) bool {
	return len(questions) > 0 && len(l.shared) > 0 && &questions[0] == &l.shared[0]
}

func (l *listed) label(in *input, key string, q *jev.Question) int {
	if l.isShared(in.questions) {
		if i, ok := l.places[key]; ok {
			return in.labels[i]
		}
		return jev.NoLabel
	}
	for i, own := range in.questions {
		if own.ID == key && sameAnswers(own.Question, q) {
			return in.labels[i]
		}
	}
	return jev.NoLabel
}

func (l *listed) truth(state jev.State, q *jev.Question) int {
	at, ok := l.first[state.Canonical]
	if !ok {
		return jev.NoLabel
	}
	c := &l.cases[at]
	i, ok := l.digests[q.Digest]
	digest := q.Digest
	if ok {
		digest = l.shared[i].Digest
	}
	if !l.isShared(c.Questions) {
		i = slices.IndexFunc(c.Questions, func(own jev.Named) bool { return own.Digest == digest })
		ok = i >= 0
	}
	if ok && c.Labels[i] != jev.NoLabel {
		return c.Labels[i]
	}
	if label, ok := l.later()[labelKey{uint64(at), digest}]; ok {
		return label
	}
	return jev.NoLabel
}

func (l *listed) indexLater() map[labelKey]int {
	labels := map[labelKey]int{}
	for i := range slices.Backward(l.cases) {
		c := &l.cases[i]
		at := l.first[c.State.Canonical]
		for j, label := range c.Labels {
			if int(at) != i && label != jev.NoLabel {
				labels[labelKey{uint64(at), c.Questions[j].Digest}] = label
			}
		}
	}
	return labels
}

func (l *listed) mostTokens() (state, questions int) {
	for i := range l.cases {
		c, sum := &l.cases[i], 0
		if i == 0 || !l.isShared(c.Questions) {
			for _, q := range c.Questions {
				sum += q.Tokens()
			}
		}
		state, questions = max(state, c.State.Tokens()), max(questions, sum)
	}
	return state, questions
}

func (l *listed) samples(yield func(string) bool) {
	for i := range l.all {
		if !yield(l.all[i].State.JSON) {
			return
		}
	}
}
