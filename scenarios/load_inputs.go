package scenarios

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
	"github.com/jevprobe/probe/scenarios/internal/inputs"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

func (s *Scenario) loadInputs(o *Options, f *file, c *compiler) error {
	files := o.Cases
	if o.Inputs == nil {
		files = f.casesUnder(files)
	}
	if err := files.Check(); err != nil {
		return err
	}
	open := slices.IndexFunc(c.queries, func(q *query) bool { return q.questions == nil })
	switch {
	case files.Cases != "":
		return s.loadCases(files, o.States, c.asked, open >= 0)
	case open >= 0:
		c.fail(c.queries[open].node, nil, "it has no questions of its own, so it needs %s with theirs", setting.Cases)
		return c.err
	case o.Inputs != nil:
		return s.loadExamples(o.Inputs, o.States)
	case len(f.examples) > 0:
		s.note("iterations cycle through the scenario's examples (%d), and those on one example can merge their calls; "+
			"%s gives other inputs", len(f.examples), setting.Cases)
		raw := func(n *document.Node) any { return &value.Raw{JSON: string(n.JSON())} }
		return cmp.Or(f.checkExamples(c.asked), s.loadExamples(slice.Map(f.examples, raw), o.States))
	case f.foreign:
		return fmt.Errorf("%s has no examples, so it needs %s", o.Scenario, setting.Cases)
	}
	return s.generate(cmp.Or(f.generate, "parity"), o.States)
}

// checkExamples refuses one that is written as a case, since all of an example is sent.
func (f *file) checkExamples(asked jev.Questions) error {
	for _, example := range f.examples {
		labels := casefile.LabelsMember(example, asked)
		if labels != nil && !f.foreign {
			return labels.Errorf(`all of an example is sent, so %.60q would be too; `+
				`put labelled cases in a file of their own, and name it under "cases"`, labels.Key)
		}
	}
	return nil
}

// generated starts the Inputs of a record whose inputs were made up.
const generated = "generated:"

func (s *Scenario) generate(name string, states int) error {
	_, c, err := (&Options{Scenario: name}).compile()
	if err == nil {
		s.inputs, s.info.Inputs, s.info.States = inputs.Generate(name, states, c.asked), generated+name, states
	}
	return err
}

func (s *Scenario) loadExamples(examples []any, states int) error {
	l, digest, err := inputs.Examples(examples, states)
	if err == nil {
		s.inputs, s.info.Inputs = l, digest
		_, s.info.States = l.Count()
	}
	return err
}

// loadCases reads the cases. asked are the scenario's own questions, and open is whether it also asks theirs.
func (s *Scenario) loadCases(files cases.Options, states int, asked jev.Questions, open bool) error {
	set, err := casefile.Load(files, asked)
	if err != nil {
		return err
	}
	if open && len(set.Questions) == 0 {
		return set.NoQuestions
	}
	l, err := inputs.Cases(set, states, asked, open)
	if err != nil {
		return err
	}
	s.inputs, s.info.Inputs = l, set.Digest
	s.info.Cases, s.info.States = l.Count()
	s.info.StateList = l.StateList()
	s.info.Notes = append(s.info.Notes, set.Notes...)
	s.sources.Cases, s.sources.Questions, s.sources.StateFiles = files.Cases, files.Questions, set.StateFiles
	s.sources.FirstCase = set.First
	s.timeCases(set.Cases[:s.info.Cases], open)

	own := map[string]bool{}
	for _, q := range asked {
		own[q.ID] = true
	}
	others := slices.DeleteFunc(slices.Clone(set.Questions), func(q jev.Named) bool { return own[q.ID] })
	if open {
		s.describe(others, set.Reworded)
	} else if len(others) > 0 {
		s.note("the scenario does not ask %d of the cases' questions, such as %q", len(others), others[0].ID)
	}
	return nil
}

// casesUnder returns o, with what the file says wherever o says nothing.
func (f *file) casesUnder(o cases.Options) cases.Options {
	o.Cases, o.Questions = cmp.Or(o.Cases, f.cases.Cases), cmp.Or(o.Questions, f.cases.Questions)
	if len(o.State) == 0 {
		o.State = f.cases.State
	}
	labels := maps.Collect(maps.All(f.cases.Labels))
	maps.Copy(labels, o.Labels)
	o.Labels = labels
	if !o.OneBased && !o.ZeroBased {
		o.OneBased, o.ZeroBased = f.cases.OneBased, f.cases.ZeroBased
	}
	return o
}
