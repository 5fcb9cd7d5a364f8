//go:build linux

package main

import "cmp"

// A goal bounds one of probe's figures, as a multiple of another row's.
type goal struct {
	what      string
	column    int
	against   string  // the other row
	must, aim float64 // 0 is none
	atLeast   bool    // more is better
	absolute  bool    // the bounds are on the figure itself
}

// judge gives a goal's row in the table of targets, from a figure of each side for each round. It goes by the median.
func (g goal) judge(ours, theirs []float64) []string {
	ratios := ratiosOf(ours, theirs)
	judged, unit, sign, bound := known(ratios), "x", 1.0, "≤ "
	if g.absolute {
		judged, unit = known(ours), ""
	}
	if g.atLeast {
		sign, bound = -1, "≥ "
	}
	cells := []string{g.what, cmp.Or(g.against, "none"), spread(theirs), spread(ours), spread(ratios)}
	for _, limit := range []float64{g.must, g.aim} {
		switch {
		case limit == 0:
			cells = append(cells, "", "")
		case len(judged) == 0:
			cells = append(cells, bound+digits(limit)+unit, "not measured")
		case sign*quantile(judged, 0.5) <= sign*limit:
			cells = append(cells, bound+digits(limit)+unit, "yes")
		default:
			cells = append(cells, bound+digits(limit)+unit, "NO")
		}
	}
	return cells
}

func (b *bench) printTargets() {
	if len(b.targets) > 0 {
		head := []string{"", "against", "theirs", "probe", "ratio", "must", "met", "aim", "met"}
		b.markdown("Targets", append([][]string{head}, b.targets...))
	}
}
