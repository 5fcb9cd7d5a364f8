package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/reports/compare"
)

// wholeFlags are the run flags that belong to a comparison as a whole.
var wholeFlags = []string{"out", "require", "max-cost", "max-error", "show-states", "yes"}

// variants makes the grid that the --vary flags describe, in which the last varies fastest.
// If they go together, it is only the grid's diagonal.
func variants(base harness.Config, given *pflag.FlagSet, vary []string, together bool) ([]harness.Variant, error) {
	if len(vary) == 0 {
		const ms = time.Millisecond
		windows := []time.Duration{0, 5 * ms, 20 * ms, 50 * ms, base.Client.Window}
		slices.Sort(windows)
		return harness.Windows(base, slices.Compact(windows)...), nil
	}
	grid := []harness.Variant{{Config: base}}
	for n, text := range vary {
		flag, values, err := parseVary(given, text)
		if err != nil {
			return nil, err
		}
		if slices.ContainsFunc(grid[0].Settings, func(s compare.Setting) bool { return s.Flag == flag }) {
			return nil, fmt.Errorf("--vary %s is given twice; list all its values in one", flag)
		}
		paired := together && n > 0
		if paired && len(values) != len(grid) {
			return nil, fmt.Errorf("--together needs as many values in each --vary: %s has %d, not %d",
				flag, len(values), len(grid))
		}
		if !paired && len(grid)*len(values) > harness.MaxVariants {
			return nil, fmt.Errorf("--vary makes more than %d variants", harness.MaxVariants)
		}
		var wider []harness.Variant
		for i, v := range grid {
			for j, value := range values {
				if paired && i != j {
					continue
				}
				varied, err := with(v, flag, value)
				if err != nil {
					return nil, err
				}
				wider = append(wider, varied)
			}
		}
		grid = wider
	}
	return grid, nil
}

func parseVary(given *pflag.FlagSet, text string) (flag string, values []string, err error) {
	name, list, ok := strings.Cut(text, "=")
	name = strings.ToLower(strings.TrimLeft(strings.TrimSpace(name), "-"))
	if !ok {
		return "", nil, fmt.Errorf("--vary wants FLAG=a,b,c, such as batch-window=off,0,5ms, and %.40q has no \"=\"",
			name)
	}
	f := given.Lookup(name)
	if len(name) == 1 {
		f = given.ShorthandLookup(name)
	}
	if f == nil {
		hint := cmp.Or(strings.Replace(nearestFlag(given, name), "--", "", 1), `see "probe compare --help"`)
		return "", nil, fmt.Errorf("--vary: there is no flag %.40q to vary; %s", name, hint)
	}
	_, repeatable := f.Value.(pflag.SliceValue)
	values = splitValues(list)
	switch {
	case slices.Contains(wholeFlags, f.Name):
		err = fmt.Errorf("--vary: --%s covers the whole comparison, and cannot be varied", f.Name)
	case f.Changed && !repeatable:
		err = fmt.Errorf("--%s cannot be both given and varied; put its value first in --vary, as the baseline", f.Name)
	case slices.Contains(values, ""):
		err = fmt.Errorf("--vary %s has an empty value", f.Name)
	}
	return f.Name, values, err
}

// splitValues cuts at the commas outside braces and brackets, within which a fault has its own.
func splitValues(list string) (values []string) {
	depth, start := 0, 0
	for i, r := range list {
		switch {
		case r == '{' || r == '[':
			depth++
		case r == '}' || r == ']':
			depth--
		case r == ',' && depth == 0:
			values, start = append(values, strings.TrimSpace(list[start:i])), i+1
		}
	}
	return append(values, strings.TrimSpace(list[start:]))
}

// with is v as it would be had the user added one flag.
func with(v harness.Variant, flag, value string) (_ harness.Variant, err error) {
	f := newRunFlags()
	f.config = v.Config
	target := f.set.Lookup(flag).Value
	if list, ok := target.(pflag.SliceValue); ok {
		err = list.Replace(slices.Concat(list.GetSlice(), []string{value}))
	} else {
		err = target.Set(value)
	}
	if err != nil {
		return v, fmt.Errorf("--vary %s: the value %.40q is not valid: %w", flag, value, err)
	}
	settings := slices.Concat(v.Settings, []compare.Setting{{Flag: flag, Value: value}})
	return harness.Variant{Settings: settings, Config: f.config}, nil
}
