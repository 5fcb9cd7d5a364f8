package evidence

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
)

// States gives the JSON of the input that has a number in a round. Both count from 1.
// The round is 0 where a number means the same input in every round.
type States func(round int, number int64) string

// ShowStates gives the mistakes in the series' summary their states.
func (s *Series) ShowStates(states States) {
	s.Summary().ShowStates(func(number int64) string {
		if !s.Endless() {
			return states(0, number)
		}
		round, _ := slices.BinarySearch(s.pool.firsts, number)
		return states(round, number-s.pool.firsts[round-1])
	})
}

// Quotes gives the first few of the cases whose score rose, and of those whose score fell.
// Either side's states may be nil.
func (s Scores) Quotes(most int, base, other States) (rose, fell []present.Quote) {
	quote := func(pairs []pair) (quotes []present.Quote) {
		for _, p := range inOrder(pairs)[:min(len(pairs), most)] {
			k, states := p.other, other
			if states == nil {
				k, states = p.base, base
			}
			quotes = append(quotes, present.Quote{
				Name: p.other.name(), About: p.change(), Text: present.Readable([]byte(states(k.round, k.number))),
			})
		}
		return quotes
	}
	return quote(s.rose), quote(s.fell)
}

// change says what the label is, and what each side picked.
func (p pair) change() string {
	option := func(q *record.Question, i int) string {
		if i < 0 || i >= len(q.Options) {
			return fmt.Sprintf("option %d", i+1)
		}
		return "“" + present.Clip(q.Options[i], 40) + "”"
	}
	picked := func(k *answered, q *record.Question) string {
		wrong := slices.DeleteFunc(slices.Clone(k.askings), func(a asking) bool { return a.Pick == a.Label })
		if len(wrong) == 0 {
			return "right"
		}
		if len(wrong) < len(k.askings) {
			return fmt.Sprintf("wrong %d of %d times", len(wrong), len(k.askings))
		}
		return option(q, wrong[0].Pick)
	}
	return fmt.Sprintf("Labelled %s. It was %s, and is now %s.",
		option(p.to, p.other.label), picked(p.base, p.from), picked(p.other, p.to))
}
