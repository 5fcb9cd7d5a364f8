package scenarios

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/setting"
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

func (o *Options) file() (*file, error) {
	switch {
	case !absent(o.Root):
		return &file{name: cmp.Or(o.Scenario, "custom"), root: o.Root}, nil
	case o.Scenario == "" && o.Cases.Cases != "":
		return &file{name: "cases", root: &Ask{}}, nil
	}
	return readFile(cmp.Or(o.Scenario, "parity"))
}

// byName lists the options that are set.
func (o *Options) byName() map[string]string {
	set := map[string]string{}
	if o.States > 0 {
		set[string(setting.States)] = strconv.Itoa(o.States)
	}
	if o.Asks > 0 {
		set[string(setting.Asks)] = strconv.Itoa(o.Asks)
	}
	if o.Spread != nil {
		set[string(setting.Spread)] = o.Spread.String()
	}
	if o.Speculative != nil {
		set[string(setting.Speculative)] = strconv.FormatBool(*o.Speculative)
	}
	return set
}

// checkUsed refuses an option that would change nothing.
func (o *Options) checkUsed(name string, c *compiler) error {
	const unused = "does not apply: the scenario %q has no %s"
	switch {
	case o.Asks > 0 && !c.used[setting.Asks]:
		return setting.Asks.Errorf(unused, name, "parallel with copies, as stagger has")
	case o.Spread != nil && !c.used[setting.Spread]:
		return setting.Spread.Errorf(unused, name, "wait with a spread, as stagger has")
	case o.Speculative != nil && !c.used[setting.Speculative]:
		return setting.Speculative.Errorf(unused, name, "decision, as support has")
	}
	for _, ref := range slices.Sorted(maps.Keys(o.Bind)) {
		if o.Bind[ref] == nil {
			return setting.Bind.Errorf("%s: there is no code", ref)
		}
		if !c.refs[Ref(ref)] {
			return setting.Bind.Wrap(fmt.Errorf("the scenario %q has no $ref named %q", name, ref))
		}
	}
	return nil
}
