package evidence

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// These keep the memory of answers from growing with the rounds.
const (
	maxAskings   = 16     // of one question about one case
	maxGenerated = 50_000 // questions about inputs that are generated without end
)

// answers keeps what a series was told about each case, to be paired with another's.
type answers struct {
	run   record.Run // the first
	round int        // of the run under way, from 1
	world uint64     // likewise

	all      []*answered            // in the order in which they came, so that sums come out the same every time
	index    map[luck.Key]*answered // by subject; it may lack the endless inputs of earlier runs
	labelled map[string]bool        // by question
	sum      luck.Key               // what hash gave, or 0

	unused []answered // made many at a time

	sorted   []keyed
	sortedBy matching
}

// A subject is one question about one distinct case. Cases with other labels are other cases.
type subject struct {
	place
	question string
	label    int
}

func (s subject) hash() luck.Key {
	return luck.Key(s.number).For(s.question).With(uint64(s.round)).With(uint64(s.label))
}

// A place finds a case among the inputs. Both numbers count from 1, and round is 0 where inputs repeat.
type place struct {
	round  int
	number int64
}

type answered struct {
	subject
	key     luck.Key // the subject's hash
	id      string
	digest  uint64
	item    bool // other cases may have the same state
	askings []asking
	first   [1]asking // room for askings, of which most have only one
}

// An asking is the answer that one iteration got.
type asking struct {
	Pick, Label     int
	Value           float64
	Probabilities   []float64
	world           uint64
	round           int
	iteration, call int64
	node            string
}

// worldOf is equal for runs in which a case has the same answer. The mock makes up others on another seed.
func worldOf(run *record.Run) uint64 {
	if run.Target.Profile == "" {
		return 0
	}
	return run.Seed + 1
}

// Endless reports whether every iteration has an input of its own.
func (s *Series) Endless() bool { return s.answers.run.Scenario.States == 0 }

func (a *answers) add(e record.Event, offset int64) {
	if e.Run != nil {
		if a.round == 0 {
			a.run, a.index, a.labelled = *e.Run, map[luck.Key]*answered{}, map[string]bool{}
		}
		if a.run.Scenario.States == 0 && offset == 0 { // a repeat's are looked up later
			maps.DeleteFunc(a.index, func(_ luck.Key, k *answered) bool { return k.round > 0 })
		}
		a.round, a.world = a.round+1, worldOf(e.Run)
	}
	c := e.Call
	if c == nil {
		return
	}
	at := place{number: int64(cmp.Or(c.Item, c.State))}
	if at.number == 0 {
		at = place{a.round, offset + c.Iteration + 1}
	}
	for i := range c.Answers {
		answer := &c.Answers[i]
		about := subject{at, answer.Question, answer.Label}
		key := about.hash()
		kept := a.index[key]
		if kept == nil {
			if at.round > 0 && len(a.all) >= maxGenerated {
				continue
			}
			if len(a.unused) == 0 {
				a.unused = make([]answered, min(len(a.all)+1, 256))
			}
			kept, a.unused = &a.unused[0], a.unused[1:]
			*kept = answered{subject: about, key: key, id: c.Case, digest: c.Digest, item: c.Item != 0}
			kept.askings = kept.first[:0]
			if about.label != jev.NoLabel {
				a.labelled[about.question] = true
			}
			a.index[key], a.all, a.sortedBy = kept, append(a.all, kept), unmatched
		}
		a.sum = 0
		kept.add(asking{
			answer.Pick, answer.Label, answer.Value, answer.Probabilities, a.world, a.round, c.Iteration, c.ID, c.Node,
		})
	}
}

// add keeps one answer from an iteration that asks many times: that of the first node's first call.
func (k *answered) add(a asking) {
	sameIteration := func(old asking) bool { return old.round == a.round && old.iteration == a.iteration }
	i := slices.IndexFunc(k.askings, sameIteration)
	switch {
	case i < 0 && len(k.askings) < maxAskings:
		i, k.askings = len(k.askings), append(k.askings, a)
	case i < 0 || cmp.Or(cmp.Compare(a.node, k.askings[i].node), cmp.Compare(a.call, k.askings[i].call)) > 0:
		return
	}
	a.Probabilities = slices.Clone(a.Probabilities)
	k.askings[i] = a
}

// hash is equal for series that got the same answers to the same questions about the same cases.
func (a *answers) hash() luck.Key {
	if a.sum != 0 {
		return a.sum
	}
	for _, k := range a.all {
		h := k.key.For(k.id).With(k.digest)
		for i := range k.askings {
			asked := &k.askings[i]
			h = h.With(asked.world).With(uint64(asked.Pick)).With(math.Float64bits(asked.Value))
			for _, p := range asked.Probabilities {
				h = h.With(math.Float64bits(p))
			}
		}
		a.sum += h // a sum, since the order in which answers came does not matter
	}
	s := a.run.Scenario
	a.sum = a.sum.For(fmt.Sprint(s.Inputs, s.Cases, s.States, s.Questions, worldOf(&a.run)))
	return a.sum
}

// ShareAnswers frees a finished series' answers if one of the others, also finished, has the same.
func (s *Series) ShareAnswers(others []*Series) {
	a := &s.answers
	i := slices.IndexFunc(others, func(other *Series) bool { return other.answers.hash() == a.hash() })
	if i >= 0 {
		a.all, a.index, a.unused = others[i].answers.all, others[i].answers.index, nil
	}
}

// name is the case's id, or else its number.
func (k *answered) name() string {
	if k.round > 1 {
		return fmt.Sprintf("#%d of round %d", k.number, k.round)
	}
	return cmp.Or(k.id, fmt.Sprintf("#%d", k.number))
}

// Labelled lists the questions that have an answer with a label, in no order.
func (s *Series) Labelled() []string {
	return slices.Collect(maps.Keys(s.answers.labelled))
}
