package scenarios

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/jevprobe/probe/cases"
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
		return fmt.Errorf("--states must be at least 1, not %d", o.States)
	case o.Asks < 0 || o.Asks > maxCopies:
		return fmt.Errorf("--asks must be from 1 to %d, not %d", maxCopies, o.Asks)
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
