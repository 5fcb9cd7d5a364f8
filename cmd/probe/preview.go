package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/present"
)

// printFirstCase shows how the case file was read, so that a wrong reading is seen before it is paid for.
func printFirstCase(w io.Writer, c *cases.Preview) {
	const longest = 1000
	if c == nil {
		return
	}
	state := fmt.Sprintf("%.*s", longest, c.State)
	more := utf8.RuneCount(c.State) - longest
	if more > 0 {
		state += fmt.Sprintf("... and %d more characters", more)
	}
	var labels []string
	for _, id := range slices.Sorted(maps.Keys(c.Labels)) {
		labels = append(labels, fmt.Sprintf("%.60s = %.60q", id, c.Labels[id]))
	}
	leftOut := "nothing"
	if len(c.LeftOut) > 0 {
		leftOut = present.Quoted(c.LeftOut) + "; --state and --label choose what is used"
	}
	fmt.Fprintf(w, "First case, %.60q:\n", c.ID)
	fmt.Fprintln(w, "  State:   ", present.Plain(state))
	fmt.Fprintf(w, "  Labels:   %.*s\n", longest, present.Plain(cmp.Or(strings.Join(labels, ", "), "none")))
	fmt.Fprintln(w, "  Left out:", leftOut)
}
