package evidence

import (
	"cmp"
	"fmt"
	"slices"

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
	offset int64      // the input of each run's first iteration, within its round
	run    record.Run // the first
	round  int        // of the run under way, from 1
	world  uint64     // likewise

	all   []*answered // in the order in which they came, so that sums come out the same every time
	index map[subject]*answered

	groups    map[match][]*answered
	groupedBy matching
}

// A subject is one question about one distinct case. Cases with other labels are other cases.
type subject struct {
	place
	question string
	label    int
}

// A place finds a case among the inputs. Both numbers count from 1, and round is 0 where inputs repeat.
type place struct {
	round  int
	number int64
}

type answered struct {
	subject
	id      string
	digest  uint64
	item    bool // other cases may have the same state
	askings []asking
}

// An asking is the answer that one iteration got.
type asking struct {
	record.Answer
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

func (a *answers) add(e record.Event) {
	if e.Run != nil {
		if a.round == 0 {
			a.run, a.index = *e.Run, map[subject]*answered{}
		}
		a.round, a.world = a.round+1, worldOf(e.Run)
	}
	c := e.Call
	if c == nil {
		return
	}
	at := place{number: int64(cmp.Or(c.Item, c.State))}
	if at.number == 0 {
		at = place{a.round, a.offset + c.Iteration + 1}
	}
	for _, answer := range c.Answers {
		key := subject{at, answer.Question, answer.Label}
		kept := a.index[key]
		if kept == nil {
			if at.round > 0 && len(a.all) >= maxGenerated {
				continue
			}
			kept = &answered{subject: key, id: c.Case, digest: c.Digest, item: c.Item != 0}
			a.index[key], a.all, a.groupedBy = kept, append(a.all, kept), unmatched
		}
		kept.add(asking{answer, a.world, a.round, c.Iteration, c.ID, c.Node})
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

// name is the case's id, or else its number.
func (k *answered) name() string {
	if k.round > 1 {
		return fmt.Sprintf("#%d of round %d", k.number, k.round)
	}
	return cmp.Or(k.id, fmt.Sprintf("#%d", k.number))
}

// Labelled lists the questions that have an answer with a label.
func (s *Series) Labelled() (questions []string) {
	seen := map[string]bool{}
	for _, k := range s.answers.all {
		if k.label != jev.NoLabel && !seen[k.question] {
			seen[k.question], questions = true, append(questions, k.question)
		}
	}
	return questions
}

func (a *answers) questions() map[string]*record.Question {
	byKey := map[string]*record.Question{}
	for _, q := range a.run.Scenario.Questions {
		byKey[q.Key] = &q
	}
	return byKey
}
