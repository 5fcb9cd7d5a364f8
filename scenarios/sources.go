package scenarios

import (
	"cmp"

	"github.com/jevprobe/probe/cases"
)

// Sources say where a scenario's parts are, so that they can be taken to another machine.
type Sources struct {
	Scenario         string   // empty unless it is a file
	Cases, Questions string   // from the options, or else from the scenario
	StateFiles       []string // as the case file names them
	Profile          string   // the scenario's own: a name or a file
}

// Sources finds the files that Load reads. The options must be ones that Load takes.
func (o Options) Sources() (s Sources, err error) {
	f, err := o.file()
	if err != nil {
		return s, err
	}
	if _, builtin := builtinText(o.Scenario); !builtin && absent(o.Root) {
		s.Scenario = o.Scenario
	}
	s.Cases, s.Questions = cmp.Or(o.Cases.Cases, f.cases.Cases), cmp.Or(o.Cases.Questions, f.cases.Questions)
	if s.Profile = f.defaults.Profile; s.Cases == "" {
		return s, nil
	}
	_, c, err := f.compile(&o)
	if err != nil {
		return s, err
	}
	s.StateFiles, err = cases.StateFiles(cases.Options{Cases: s.Cases, Questions: s.Questions, OneBased: o.Cases.OneBased}, c.asked)
	return s, err
}
