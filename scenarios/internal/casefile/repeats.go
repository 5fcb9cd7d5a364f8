package casefile

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/jev"
)

// An asking is a state and what is asked about it.
type asking struct {
	state     string
	questions uint64
}

// checkRepeats names the cases that have no id, and looks at those that share an id or a state.
// A case may be repeated, as in a log of real traffic, but an id cannot mean two things.
func (l *loader) checkRepeats() {
	cases := l.set.Cases
	byID, byAsking := make(map[string]int, len(cases)), make(map[asking]int, len(cases))
	var disputes int
	var disputed [2]int
	for i := range cases {
		c := &cases[i]
		key := asking{state: c.State.Canonical}
		if l.own.used {
			for _, q := range c.Questions {
				key.questions = key.questions*31 + q.Digest
			}
		}
		twin, repeated := byAsking[key]
		if !repeated {
			twin, byAsking[key] = i, i
		}
		agrees := agree(c.Labels, cases[twin].Labels)
		if !agrees {
			disputes, disputed = disputes+1, cmp.Or(disputed, [2]int{cases[twin].line, c.line})
		}
		switch {
		case c.ID != "":
		case repeated && agrees:
			c.ID = cases[twin].ID
		default:
			c.ID = "#" + strconv.Itoa(i+1)
		}
		namesake, taken := byID[c.ID]
		switch {
		case !taken:
			byID[c.ID] = i
		case cases[namesake].State.Canonical != c.State.Canonical:
			l.failf(c.line, "the id %.60q is already on line %d, with another state; give each case its own",
				c.ID, cases[namesake].line)
		case sameQuestions(c, &cases[namesake]) && !agree(c.Labels, cases[namesake].Labels):
			l.failf(c.line, "the id %.60q is already on line %d, with other labels; correct or remove one",
				c.ID, cases[namesake].line)
		case missing(c.Labels) < missing(cases[namesake].Labels):
			byID[c.ID] = i
		}
	}
	repeats := len(cases) - len(byAsking)
	if repeats > 0 {
		l.notef("%s with the state and questions of an earlier one", present.Counted(repeats, "case"))
	}
	if disputes > 0 {
		l.notef("%s labelled unlike an earlier one with the same state, first on lines %d and %d; "+
			"no model can get both right", present.Counted(disputes, "case"), disputed[0], disputed[1])
	}
}

func sameQuestions(a, b *Case) bool {
	return slices.EqualFunc(a.Questions, b.Questions, func(p, q jev.Named) bool { return p.Digest == q.Digest })
}

// agree reports whether two cases' labels are the same wherever both have one.
func agree(a, b []int) bool {
	return slices.EqualFunc(a, b, func(x, y int) bool { return x == y || x == jev.NoLabel || y == jev.NoLabel })
}

func missing(labels []int) (n int) {
	for _, label := range labels {
		if label == jev.NoLabel {
			n++
		}
	}
	return n
}
