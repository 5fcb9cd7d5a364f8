// Package scenarios says what one iteration does, and does it: a tree of
// nodes, written in a file or in Go, that one interpreter runs on the loop. It
// reproduces jevchain's chains and huncho's decisions. When iterations start,
// and how their calls are sent, is for other packages.
package scenarios

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// Options choose a scenario and its inputs. The zero value is parity.
type Options struct {
	// Scenario is a built-in's name or a file. With Root, it is only a name for reports.
	// Without either, it is parity, or one ask of the cases' questions if there are cases.
	Scenario string
	Root     Node // a scenario built in Go

	// The inputs are Cases, else Inputs, else the scenario's own, else {"n": 0}, {"n": 1} and so on.
	Cases  cases.Options
	Inputs []any // each marshals to JSON
	States int   // cycle through the first so many inputs

	// These override every node that has such a setting.
	Asks        int            // Parallel.Copies
	Spread      *time.Duration // Wait.Spread
	Speculative *bool          // Decision.Speculative

	Bind map[string]Code // what each Ref, or $ref in a file, stands for
}

// Defaults are the settings that a scenario carries, which flags override. Zero is none.
type Defaults struct {
	Retry   string // the preset of the client that it models
	Profile string // the mock's
	Require []string

	Iterations  int
	Rate        float64
	Duration    time.Duration
	Arrivals    string
	Concurrency int
	Deadline    time.Duration
}

// Sources say where a scenario's parts are, so that they can be taken to another machine.
type Sources struct {
	Scenario         string   // empty unless it is a file
	Cases, Questions string   // from the options, or else from the scenario
	StateFiles       []string // as the case file names them
	Profile          string   // the scenario's own: a name or a file
}

// A Scenario is checked and ready to run. Any number of runs may share it, at once too.
type Scenario struct {
	root      *node
	inputs    inputs
	decisions []*Policy
	defaults  Defaults
	sources   Sources
	info      record.Scenario
	derived   derivedLabels
	misfit    error                     // for CheckInputs
	written   map[string]*document.Node // for Locate
}

// Load reads and checks the scenario and its inputs. It sends nothing.
func Load(o Options) (*Scenario, error) {
	if err := o.check(); err != nil {
		return nil, err
	}
	f, err := o.file()
	if err != nil {
		return nil, err
	}
	root, c, err := f.compile(&o)
	if err != nil {
		return nil, err
	}
	s := &Scenario{root: root, decisions: c.policies, defaults: f.defaults, written: f.written}
	s.sources = Sources{Scenario: f.path, Profile: f.defaults.Profile}
	s.info = record.Scenario{Name: f.name, Options: o.byFlag(), Notes: c.notes}
	if err := o.checkUsed(f.name, c.used); err != nil {
		return nil, err
	}
	for _, n := range c.nodes {
		s.info.Nodes = append(s.info.Nodes, n.NodeInfo)
	}
	a, isAsk := root.behaviour.(*ask)
	s.info.OneCall = isAsk && a.query.state == nil
	s.describe(c.asked)
	if err := s.loadInputs(&o, f, c); err != nil {
		return nil, err
	}
	// What runs in jevchain runs here.
	if s.misfit = c.checkInputReads(s.inputs); s.misfit != nil && f.foreign {
		s.info.Notes, s.misfit = append(s.info.Notes, s.misfit.Error()), nil
	}
	return s, nil
}

func (o *Options) check() error {
	switch {
	case o.States < 0:
		return fmt.Errorf("--states must be at least 1, not %d", o.States)
	case o.Asks < 0 || o.Asks > MaxCopies:
		return fmt.Errorf("--asks must be from 1 to %d, not %d", MaxCopies, o.Asks)
	case o.Spread != nil && (*o.Spread < 0 || *o.Spread > maxWait):
		return fmt.Errorf("--spread must be from 0 to %v, not %v", maxWait, *o.Spread)
	}
	return nil
}

func (o *Options) file() (*file, error) {
	switch {
	case !absent(o.Root):
		return &file{name: cmp.Or(o.Scenario, "custom"), root: o.Root}, nil
	case o.Scenario == "" && o.Cases != cases.Options{}:
		return &file{name: "cases", root: &Ask{}}, nil
	}
	return readFile(cmp.Or(o.Scenario, "parity"))
}

func (f *file) compile(o *Options) (*node, *compiler, error) {
	c := newCompiler(o, f.sources)
	root, err := c.tree(f.root, record.NodeInfo{Path: "$", ID: f.name})
	return root, c, err
}

// byFlag lists the options that are set.
func (o *Options) byFlag() map[string]string {
	flags := map[string]string{}
	if o.States > 0 {
		flags["states"] = strconv.Itoa(o.States)
	}
	if o.Asks > 0 {
		flags["asks"] = strconv.Itoa(o.Asks)
	}
	if o.Spread != nil {
		flags["spread"] = o.Spread.String()
	}
	if o.Speculative != nil {
		flags["speculative"] = strconv.FormatBool(*o.Speculative)
	}
	return flags
}

// checkUsed refuses an option that would change nothing.
func (o *Options) checkUsed(name string, used map[string]bool) error {
	flags := o.byFlag()
	for _, f := range [][2]string{
		{"asks", "parallel with copies, as stagger has"},
		{"spread", "wait with a spread, as stagger has"},
		{"speculative", "decision, as support has"},
	} {
		if flags[f[0]] != "" && !used["--"+f[0]] {
			return fmt.Errorf("--%s does not apply: the scenario %q has no %s", f[0], name, f[1])
		}
	}
	for _, ref := range slices.Sorted(maps.Keys(o.Bind)) {
		if o.Bind[ref] == nil {
			return fmt.Errorf("--bind %s: there is no code", ref)
		}
		if !used["--bind "+ref] {
			return fmt.Errorf("--bind: the scenario %q has no $ref named %q", name, ref)
		}
	}
	return nil
}

func (s *Scenario) describe(questions jev.Questions) {
	for _, q := range questions {
		s.info.Questions = append(s.info.Questions, record.Question{Key: q.ID, Type: q.Type, Options: q.Options})
	}
}

// Info describes the scenario for the record. Do not change what it points to.
func (s *Scenario) Info() record.Scenario { return s.info }

// Defaults returns the settings that the scenario carries.
func (s *Scenario) Defaults() Defaults { return s.defaults }

// Sources returns the files that Load read.
func (s *Scenario) Sources() Sources { return s.sources }

// Locate puts the file and line before an error about a gate or the profile of Defaults.
func (s *Scenario) Locate(setting string, err error) error {
	if n := s.written[setting]; n != nil && err != nil {
		return n.Errorf("%w", err)
	}
	return err
}

// Arrivals returns when each case arrives, or nil if the inputs have no times.
func (s *Scenario) Arrivals() []time.Duration {
	if l, ok := s.inputs.(*listed); ok {
		return l.arrivals
	}
	return nil
}
