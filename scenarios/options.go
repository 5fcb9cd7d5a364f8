package scenarios

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/setting"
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

func (o *Options) check() error {
	switch {
	case o.States < 0:
		return setting.States.Errorf("must be at least 1, not %d", o.States)
	case o.Asks < 0 || o.Asks > maxCopies:
		return setting.Asks.Errorf("must be from 1 to %d, not %d", maxCopies, o.Asks)
	case o.Spread != nil && (*o.Spread < 0 || *o.Spread > maxWait):
		return setting.Spread.Errorf("must be from 0 to %v, not %v", maxWait, *o.Spread)
	}
	return nil
}

// describe lists the options that are set, for the record. It refuses one that would change nothing.
func (o *Options) describe(info *record.Scenario, c *compiler) error {
	for _, option := range []struct {
		name  setting.Name
		isSet bool
		value any
		needs string
	}{
		{setting.States, o.States > 0, o.States, ""},
		{setting.Asks, o.Asks > 0, o.Asks, "parallel with copies, as stagger has"},
		{setting.Spread, o.Spread != nil, o.Spread, "wait with a spread, as stagger has"},
		{setting.Speculative, o.Speculative != nil, *cmp.Or(o.Speculative, new(false)), "decision, as support has"},
	} {
		if option.isSet && option.needs != "" && !c.used[option.name] {
			return option.name.Errorf("does not apply: the scenario %q has no %s", info.Name, option.needs)
		}
		if option.isSet {
			info.Options[string(option.name)] = fmt.Sprint(option.value)
		}
	}
	for _, ref := range slices.Sorted(maps.Keys(o.Bind)) {
		if o.Bind[ref] == nil {
			return setting.Bind.Errorf("%s: there is no code", ref)
		}
		if !c.refs[Ref(ref)] {
			return setting.Bind.Wrap(fmt.Errorf("the scenario %q has no $ref named %q", info.Name, ref))
		}
	}
	return nil
}

// compile reads and compiles the scenario that o chooses.
func (o *Options) compile() (f *file, c *compiler, err error) {
	switch {
	case !absent(o.Root):
		f = &file{name: cmp.Or(o.Scenario, "custom"), root: o.Root}
	case o.Scenario == "" && o.Cases.Cases != "":
		f = &file{name: "cases", root: &Ask{}}
	default:
		f, err = readFile(cmp.Or(o.Scenario, "parity"))
	}
	if err != nil {
		return nil, nil, err
	}
	c = &compiler{options: o, sources: f.sources}
	return f, c, c.tree(f.root, record.NodeInfo{Path: "$", ID: f.name})
}
