package inputs

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// Listed inputs are cases or examples.
type Listed struct {
	cases   []casefile.Case
	all     []casefile.Case // with those that are left out
	texts   []string        // an example's JSON, which for a number is not its state's
	numbers []int32         // each case's state, from 1
	items   []int32         // each case's item, from 1; nil if states tell them apart
	first   map[string]int32

	// shared are the questions of every case that has none of its own. places
	// finds one of them by its id, and digests by any wording that stands for it.
	shared  jev.Questions
	places  map[string]int
	digests map[uint64]int

	// later has the labels of cases whose state is an earlier case's.
	later func() map[labelKey]int
}

func newListed(all []casefile.Case, states int) (*Listed, error) {
	if states > len(all) {
		return nil, setting.States.Errorf("is %d, but there are only %d inputs", states, len(all))
	}
	count := cmp.Or(states, len(all))
	if count == 0 {
		return nil, errors.New("there are no inputs")
	}
	l := &Listed{cases: all[:count], all: all, numbers: make([]int32, count), first: make(map[string]int32, count)}
	for i, c := range l.cases {
		if at, seen := l.first[c.State.Canonical]; seen {
			l.numbers[i] = l.numbers[at]
		} else {
			l.first[c.State.Canonical] = int32(i)
			l.numbers[i] = int32(len(l.first))
		}
	}
	l.later = sync.OnceValue(l.indexLater)
	return l, nil
}

// Examples lists values that marshal to JSON, or the first states of them. It gives a digest of them all.
func Examples(examples []any, states int) (*Listed, string, error) {
	all, texts, digest := make([]casefile.Case, len(examples)), make([]string, len(examples)), xxhash.New()
	for i, example := range examples {
		text, err := value.AppendJSON(nil, example)
		if err == nil {
			all[i].State, err = jev.ParseState(text)
		}
		if err != nil {
			return nil, "", fmt.Errorf("input %d: %w", i+1, err)
		}
		texts[i] = string(text)
		_, _ = digest.WriteString(all[i].State.Canonical + "\n") // it cannot fail
	}
	l, err := newListed(all, states)
	if err != nil {
		return nil, "", err
	}
	l.texts = texts
	return l, fmt.Sprintf("%016x", digest.Sum64()), nil
}

// Cases lists a set, or the first states of it, for a scenario that has the questions asked.
// open is whether it asks the cases' own too.
func Cases(set *casefile.Set, states int, asked jev.Questions, open bool) (*Listed, error) {
	l, err := newListed(set.Cases, states)
	if err != nil {
		return nil, err
	}
	l.shared, l.places, l.digests = set.Questions, map[string]int{}, map[uint64]int{}
	for i, q := range slices.Backward(set.Questions) {
		l.places[q.ID], l.digests[q.Digest] = i, i
	}
	l.numberItems()
	for _, q := range asked {
		i, ok := l.places[q.ID]
		if !ok {
			continue
		}
		if !sameAnswers(q.Question, l.shared[i].Question) || open && q.Digest != l.shared[i].Digest {
			return nil, fmt.Errorf("the question %q of the cases is not the scenario's question of that id; rename one", q.ID)
		}
		l.digests[q.Digest] = i
	}
	return l, nil
}

// Count is how many inputs there are, and how many distinct states they have.
func (l *Listed) Count() (all, states int) { return len(l.cases), len(l.first) }

// numberItems tells apart cases that ask different things about one State: each is evidence of its own.
func (l *Listed) numberItems() {
	if len(l.first) == len(l.cases) {
		return
	}
	items, numbers := make([]int32, len(l.cases)), map[luck.Key]int32{}
	for i := range l.cases {
		key := luck.Key(l.numbers[i])
		questions := l.cases[i].Questions
		if !l.isShared(questions) {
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

// At implements Source.
func (l *Listed) At(n int64) Input {
	n %= int64(len(l.cases))
	c := &l.cases[n]
	in := Input{
		number: n, ID: c.ID, JSON: c.State.JSON, State: c.State, StateNumber: int(l.numbers[n]),
		Questions: c.Questions, labels: c.Labels,
		Digest: xxhash.Sum64String(c.State.Canonical) >> 11, // 53 bits, which any JSON reader keeps whole
	}
	if l.items != nil {
		in.ItemNumber = int(l.items[n])
	}
	if l.texts != nil {
		in.JSON = l.texts[n]
	}
	return in
}

// recorded has the number by which a record knows each case.
func (l *Listed) recorded() []int32 {
	if l.items != nil {
		return l.items
	}
	return l.numbers
}

// Numbered implements Source.
func (l *Listed) Numbered(number int64) string {
	numbers := l.recorded()
	for i := max(number-1, 0); i < int64(len(numbers)); i++ { // no case has a number above its place
		if int64(numbers[i]) == number {
			return l.At(i).JSON
		}
	}
	return ""
}

// StateList is as in record.Scenario.
func (l *Listed) StateList() string {
	hash, seen := xxhash.New(), int32(0)
	var buf []byte
	for i, number := range l.recorded() {
		buf = binary.AppendUvarint(binary.AppendUvarint(buf[:0], uint64(number)), uint64(l.numbers[i]))
		if l.numbers[i] > seen {
			seen, buf = l.numbers[i], append(append(buf, l.cases[i].State.Canonical...), 0)
		}
		_, _ = hash.Write(buf) // it cannot fail
	}
	return fmt.Sprintf("%016x", hash.Sum64())
}

func (l *Listed) isShared(questions jev.Questions) bool {
	return len(questions) > 0 && len(l.shared) > 0 && &questions[0] == &l.shared[0]
}

func (l *Listed) label(in *Input, key string, q *jev.Question) int {
	if l.isShared(in.Questions) {
		if i, ok := l.places[key]; ok {
			return in.labels[i]
		}
		return jev.NoLabel
	}
	for i, own := range in.Questions {
		if own.ID == key && sameAnswers(own.Question, q) {
			return in.labels[i]
		}
	}
	return jev.NoLabel
}

func (l *Listed) truth(state jev.State, q *jev.Question) int {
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

func (l *Listed) indexLater() map[labelKey]int {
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

// MostTokens implements Source.
func (l *Listed) MostTokens() (state, questions int) {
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

// Samples implements Source.
func (l *Listed) Samples(yield func(string) bool) {
	for i := range l.all {
		if !yield(l.all[i].State.JSON) {
			return
		}
	}
}

// HasLabels implements Source.
func (l *Listed) HasLabels() bool { return slices.ContainsFunc(l.cases, casefile.Case.HasLabel) }

// BaseRates implements Source. It pools the wordings of one id, as reports do.
func (l *Listed) BaseRates() map[uint64]float64 {
	byID, rates := map[string]tally{}, map[uint64]float64{}
	ids := map[uint64]string{}
	for _, c := range l.cases {
		for i, q := range c.Questions {
			byID[q.ID], ids[q.Digest] = byID[q.ID].with(c.Labels[i]), q.ID
		}
	}
	for digest, i := range l.digests {
		if _, ok := byID[l.shared[i].ID]; ok {
			ids[digest] = l.shared[i].ID
		}
	}
	for digest, id := range ids {
		rates[digest] = byID[id].baseRate()
	}
	return rates
}
