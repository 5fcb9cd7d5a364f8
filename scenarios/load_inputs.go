package scenarios

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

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

func (s *Scenario) loadExamples(examples []any, states int) error {
	all, texts, digest := make([]cases.Case, len(examples)), make([]string, len(examples)), xxhash.New()
	for i, example := range examples {
		text, err := value.AppendJSON(nil, example)
		if err == nil {
			all[i].State, err = jev.ParseState(text)
		}
		if err != nil {
			return fmt.Errorf("input %d: %w", i+1, err)
		}
		texts[i] = string(text)
		_, _ = digest.WriteString(all[i].State.Canonical + "\n") // it cannot fail
	}
	l, err := newListed(all, states)
	if err != nil {
		return err
	}
	l.texts = texts
	s.inputs, s.info.States, s.info.Inputs = l, len(l.first), fmt.Sprintf("%016x", digest.Sum64())
	return nil
}

// loadCases reads the cases. asked are the scenario's own questions, and open is whether it also asks theirs.
func (s *Scenario) loadCases(files cases.Options, states int, asked jev.Questions, open bool) error {
	set, err := cases.Load(files, asked)
	if err != nil {
		return err
	}
	if open && len(set.Questions) == 0 {
		return fmt.Errorf("%s holds no questions; give them with --questions, or name a --scenario that has its own", files.Cases)
	}
	l, err := newListed(set.Cases, states)
	if err != nil {
		return err
	}
	s.inputs, s.info.Cases, s.info.States, s.info.Inputs = l, len(l.cases), len(l.first), set.Digest
	s.info.Notes = append(s.info.Notes, set.Notes...)
	s.sources.Cases, s.sources.Questions, s.sources.StateFiles = files.Cases, files.Questions, set.StateFiles

	l.shared, l.places, l.digests = set.Questions, map[string]int{}, map[uint64]int{}
	for i, q := range slices.Backward(set.Questions) {
		l.places[q.ID], l.digests[q.Digest] = i, i
	}
	l.numberItems()
	own := map[string]bool{}
	for _, q := range asked {
		own[q.ID] = true
		switch i, ok := l.places[q.ID]; {
		case !ok:
		case !sameAnswers(q.Question, l.shared[i].Question), open && q.Digest != l.shared[i].Digest:
			return fmt.Errorf("the question %q of the cases is not the scenario's question of that id; rename one", q.ID)
		default:
			l.digests[q.Digest] = i
		}
	}
	others := slices.DeleteFunc(slices.Clone(set.Questions), func(q jev.Named) bool { return own[q.ID] })
	if open {
		s.describe(others)
	} else if len(others) > 0 {
		s.info.Notes = append(s.info.Notes, fmt.Sprintf("the scenario does not ask %d of the cases' questions, such as %q", len(others), others[0].ID))
	}
	return nil
}
