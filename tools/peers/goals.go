//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
)

// A goal bounds the ratio of one of probe's figures to another program's, or to a limit.
type goal struct {
	what, against string
	must, aim     float64 // an aim of 0 is none
	atMost        bool    // less is better
}

// heading starts a table of goals, whose rows come as they are measured.
func (b *bench) heading(title string) {
	fmt.Fprint(b.out, markdownHead(title, []string{"", "probe", "against", "", "ratio", "must", "aim", "reached"}))
}

// judge prints a goal's row, from a figure of each side for each round.
func (b *bench) judge(g goal, ours, theirs []float64) {
	ratios := ratiosOf(ours, theirs)
	bound := func(limit float64) string {
		switch {
		case limit == 0:
			return ""
		case g.atMost:
			return "≤ " + digits(limit)
		}
		return "≥ " + digits(limit)
	}
	fmt.Fprint(b.out, markdownLine([]string{
		g.what, spread(ours), g.against, spread(theirs), spread(ratios), bound(g.must), bound(g.aim), g.reached(ratios),
	}))
}

// reached goes by the median.
func (g goal) reached(ratios []float64) string {
	known := slices.DeleteFunc(slices.Clone(ratios), math.IsNaN)
	if len(known) == 0 {
		return "not measured"
	}
	median := quantile(known, 0.5)
	within := func(limit float64) bool {
		if g.atMost {
			return median <= limit
		}
		return median >= limit
	}
	switch {
	case g.aim > 0 && within(g.aim):
		return "aim"
	case g.must > 0 && within(g.must):
		return "must"
	case g.must > 0:
		return "MISSED"
	}
	return "short of the aim"
}
