package scenarios

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
	"github.com/jevprobe/probe/scenarios/internal/inputs"
)

// State is the JSON of the input that a record knows by a number: its item, its state, or else its place from 1.
func (s *Scenario) State(number int64) string { return s.inputs.Numbered(number) }

// ReadStates reads a stored run's inputs again, and gives what that run's Scenario.State did.
// It refuses inputs that are not the run's. A case file needs its scenario only if the record has no StateList.
func ReadStates(o Options, ran record.Scenario) (func(number int64) string, error) {
	if strings.HasPrefix(ran.Inputs, generated) {
		return nil, setting.ShowStates.Errorf("cannot find this run's inputs again, since probe made them up; " +
			"give it to the run itself")
	}
	o.States, _ = strconv.Atoi(ran.Options[string(setting.States)])
	_, builtin := builtinText(ran.Name)
	if builtin && ran.StateList == "" {
		o.Scenario = cmp.Or(o.Scenario, ran.Name)
	}
	same := func(inputs, states string) bool {
		return inputs == ran.Inputs || states != "" && states == ran.StateList
	}
	refusal := fmt.Errorf("%s does not hold this run's cases; give the file that it ran on, "+
		"with any %s, %s, %s or %s that it had", cmp.Or(o.Cases.Cases, o.Scenario),
		setting.Scenario, setting.Questions, setting.State, setting.Label)
	if o.Scenario != "" || o.Root != nil {
		s, err := Load(o)
		if err != nil || !same(s.info.Inputs, s.info.StateList) {
			return nil, cmp.Or(err, refusal)
		}
		return s.State, nil
	}
	// The record does not say whether the questions were the file's own.
	var unread error
	for _, asked := range []jev.Questions{nil, questionsOf(ran)} {
		var set *casefile.Set
		set, unread = casefile.Load(o.Cases, asked)
		if unread != nil {
			continue
		}
		if l, err := inputs.Cases(set, o.States, nil, false); err == nil && same(set.Digest, l.StateList()) {
			return l.Numbered, nil
		}
	}
	return nil, cmp.Or(unread, refusal)
}

// questionsOf has all of a run's questions that it takes to tell a file's labels from its states.
func questionsOf(ran record.Scenario) (asked jev.Questions) {
	for _, q := range ran.Questions {
		if q.Type == jev.Boolean {
			q.Options = nil
		}
		if question, err := jev.NewQuestion(q.Type, q.Key, q.Options...); err == nil {
			asked = append(asked, jev.Named{ID: q.Key, Question: question})
		}
	}
	return asked
}
