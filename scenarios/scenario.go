// Package scenarios says what one iteration does, and does it: a tree of
// nodes, written in a file or in Go, that one interpreter runs on the loop. It
// reproduces jevchain's chains and huncho's decisions. When iterations start,
// and how their calls are sent, is for other packages.
package scenarios

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios/internal/inputs"
)

// Defaults are the settings that a scenario carries, which flags override. Zero is none.
type Defaults struct {
	Retry   string // the preset of the client that it models
	Profile string // the mock's
	Require []string

	Iterations  int
	Rate        float64
	Duration    time.Duration
	Arrivals    string
	Stages      string
	Concurrency int
	Deadline    time.Duration
}

// Sources say where a scenario's parts are, so that they can be taken to another machine.
type Sources struct {
	Scenario         string         // empty unless it is a file
	Cases, Questions string         // from the options, or else from the scenario
	StateFiles       []string       // as the case file names them
	FirstCase        *cases.Preview // how Cases was read
	Profile          string         // the scenario's own: a name or a file
}

// A Scenario is checked and ready to run. Any number of runs may share it through ForRun:
// at once too, unless it HasFunc.
type Scenario struct {
	root       *node
	inputs     inputs.Source
	labels     *inputs.Labels
	baseRates  func() map[uint64]float64 // worked out once for all of a study's variants
	arrivals   []time.Duration
	iterations []string // of each case, in a log of calls
	decisions  []*policy.Policy
	defaults   Defaults
	sources    Sources
	info       record.Scenario
	hasFunc    bool
	misfit     error                     // for CheckInputs
	written    map[string]*document.Node // for Locate
}

// Load reads and checks the scenario and its inputs. It sends nothing.
func Load(o Options) (*Scenario, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	f, c, err := o.compile()
	if err != nil {
		return nil, err
	}
	root := c.nodes[0]
	s := &Scenario{root: root, decisions: c.policies, defaults: f.defaults, written: f.written, hasFunc: c.hasFunc}
	s.baseRates = sync.OnceValue(func() map[uint64]float64 { return s.inputs.BaseRates() })
	s.sources = Sources{Scenario: f.path, Profile: f.defaults.Profile}
	s.info = record.Scenario{Name: f.name, Options: map[string]string{}, Notes: c.notes}
	s.info.Nodes = slice.Map(c.nodes, func(n *node) record.NodeInfo { return n.NodeInfo })
	if err := o.describe(&s.info, c); err != nil {
		return nil, err
	}
	s.info.OneCall = root.Kind == "ask" && root.queries[0].state == nil
	s.describe(c.asked, nil)
	if err := s.loadInputs(&o, f, c); err != nil {
		return nil, err
	}
	s.misfit = c.checkInputReads(s.inputs)
	if s.misfit != nil && f.foreign { // what runs in jevchain runs here
		s.note("%v", s.misfit)
		s.misfit = nil
	}
	return s.ForRun(), nil
}

func (s *Scenario) note(format string, args ...any) {
	s.info.Notes = append(s.info.Notes, fmt.Sprintf(format, args...))
}

// describe lists questions for the record. Those that are reworded have no one wording.
func (s *Scenario) describe(questions jev.Questions, reworded map[string]bool) {
	const longest = 1000
	for _, q := range questions {
		info := record.Question{Key: q.ID, Type: q.Type, Options: q.Options}
		if !reworded[q.ID] {
			wording := present.Readable(q.Instructions) + "\n" + present.Readable(q.Criteria)
			info.Wording = present.Clip(strings.TrimSpace(wording), longest)
		}
		s.info.Questions = append(s.info.Questions, info)
	}
}

// Info describes the scenario for the record. Do not change what it points to.
func (s *Scenario) Info() record.Scenario { return s.info }

// Defaults returns the settings that the scenario carries.
func (s *Scenario) Defaults() Defaults { return s.defaults }

// HasLabels is false if the scenario runs on listed cases, and none has a label.
func (s *Scenario) HasLabels() bool { return s.inputs.HasLabels() }

// HasFunc reports whether s calls the user's own Go code, which may keep state: its runs must take turns.
func (s *Scenario) HasFunc() bool { return s.hasFunc }

// Sources returns the files that Load read.
func (s *Scenario) Sources() Sources { return s.sources }

// Locate puts the file and line before an error about a gate or the profile of Defaults.
func (s *Scenario) Locate(text string, err error) error {
	n := s.written[text]
	if n != nil && err != nil {
		return n.Errorf("%w", err)
	}
	return err
}

// Arrivals returns when each case arrives, or nil if the inputs have no times.
func (s *Scenario) Arrivals() []time.Duration { return s.arrivals }

// ForRun returns s with labels of its own, for one run and its mock.
func (s *Scenario) ForRun() *Scenario {
	own := *s
	own.labels = inputs.NewLabels(s.inputs)
	return &own
}

// Truth returns the right answer to q about state, or jev.NoLabel. It is safe for concurrent use.
func (s *Scenario) Truth(state jev.State, q *jev.Question) int { return s.labels.Truth(state, q) }

// BaseRates has an entry, by digest, for each question that Truth can know:
// how often its label is 1, which for a boolean is true. A mock needs that to be calibrated.
// Callers share the map, and must not change it.
func (s *Scenario) BaseRates() map[uint64]float64 { return s.baseRates() }

// Policy returns the clauses of the decision with this id, or of the first if it is empty.
func (s *Scenario) Policy(name string) (*policy.Policy, error) {
	var names []string
	for _, p := range s.decisions {
		if p.Name == name || name == "" {
			return p, nil
		}
		names = append(names, p.Name)
	}
	if names == nil {
		return nil, fmt.Errorf("the scenario %q has no decision", s.info.Name)
	}
	return nil, fmt.Errorf("the scenario %q has no decision %q; %s", s.info.Name, name, present.Suggest(name, names))
}
