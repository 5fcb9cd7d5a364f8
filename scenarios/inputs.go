package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/jevprobe/probe/jev"
)

// inputs are what iterations run on: generated without end, or listed.
type inputs interface {
	// at returns the nth input, cycling if there are fewer.
	at(n int64) input
	// label is the right answer to q, under that key, for an input.
	label(in *input, key string, q *jev.Question) int
	// truth is the right answer to q about a state that is one of the inputs.
	truth(state jev.State, q *jev.Question) int
	// mostTokens is the size of the largest state and of the largest case's questions.
	mostTokens() (state, questions int)
	// samples yields the JSON of enough inputs to show every member that any has.
	samples(yield func(string) bool)
}

// An input is what one iteration runs on.
type input struct {
	number      int64 // among the inputs, from 0
	id          string
	json        string
	state       jev.State // empty if the input cannot be a state
	stateNumber int       // as in record.Call
	itemNumber  int       // likewise
	questions   jev.Questions
	labels      []int
}

// key is a decision's default key.
func (in *input) key() string {
	if in.id != "" {
		return in.id
	}
	return strconv.FormatInt(in.number, 10)
}

func (s *Scenario) loadInputs(o *Options, f *file, c *compiler) (err error) {
	files := o.Cases
	if o.Inputs == nil {
		files.Cases, files.Questions = cmp.Or(files.Cases, f.cases.Cases), cmp.Or(files.Questions, f.cases.Questions)
	}
	var open *node
	if i := slices.IndexFunc(c.queries, func(q *query) bool { return q.questions == nil }); i >= 0 {
		open = c.queries[i].node
	}
	switch {
	case files.Cases != "":
		return s.loadCases(files, o.States, c.asked, open != nil)
	case files.Questions != "":
		return errors.New("--questions needs --cases, which holds the states to ask about")
	case files.OneBased:
		return errors.New("--one-based is about the labels in --cases, which is not given")
	case open != nil:
		c.fail(open, nil, "it has no questions of its own, so it needs --cases with theirs")
		return c.err
	case o.Inputs != nil:
		return s.loadExamples(o.Inputs, o.States)
	case f.examples != nil:
		if err := f.checkExamples(c.asked); err != nil {
			return err
		}
		s.info.Notes = append(s.info.Notes, fmt.Sprintf(
			"iterations cycle through the scenario's examples (%d), and those on one example can merge their calls; --cases gives other inputs", len(f.examples)))
		return s.loadExamples(f.examples, o.States)
	case f.foreign:
		return fmt.Errorf("%s has no examples, so it needs --cases", o.Scenario)
	}
	name := cmp.Or(f.generate, "parity")
	s.info.Inputs, s.info.States = "generated:"+name, o.States
	s.inputs, err = newGenerated(name, o.States)
	return err
}
