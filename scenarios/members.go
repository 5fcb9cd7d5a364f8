package scenarios

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/scenarios/internal/inputs"
	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// follow goes down v by path[from:] while that is certain. It returns the last
// value that it reached, and the place in path of the next name.
func follow(v any, path script.Path, from int) (last any, next int) {
	for next = from; next < len(path); next++ {
		member, ok := value.Member(v, path[next]) // an unknown and a runInput have none
		if !ok {
			return v, next
		}
		v = member
	}
	return unknown{}, next
}

// noMember explains that follow stopped at last.
func noMember(last any, path script.Path, next int) string {
	text := fmt.Sprintf("%.200q has no member %.60q", strings.Join(path[:next], "."), path[next])
	keys := value.Keys(last)
	if len(keys) > 0 {
		text += "; " + present.Suggest(path[next], keys)
	}
	return text
}

// checkMember refuses a read of a member that can never be there, which would be null in every iteration.
// named are the nodes whose id follows the root of its path.
func (c *compiler) checkMember(r read, named []*node, o outlines) {
	sources, from, outline := []*node{r.node}, 1, o.input
	switch r.path[0] {
	case "run":
		outline = func(*node) any { return runInput{} }
	case "branches":
		outline = o.branches
	case "results":
		sources, from, outline = named, 2, o.output
	case "answers":
		sources, from, outline = named, 2, answersOutline
	}
	var last any
	possible := slices.ContainsFunc(sources, func(n *node) bool {
		if from == 2 && !r.mayFollow(n) {
			return false
		}
		last, r.from = follow(outline(n), r.path, from)
		return last == unknown{} || last == runInput{}
	})
	switch {
	case r.guarded && (r.path[0] == "input" || r.path[0] == "run"):
	case !possible:
		c.fail(r.node, r.at, "%s", noMember(last, r.path, r.from))
	case last == runInput{} && len(sources) == 1 && !r.guarded:
		c.inputReads = append(c.inputReads, r)
	}
}

// checkInputReads refuses a read of what none of the inputs has.
func (c *compiler) checkInputReads(all inputs.Source) error {
	checked := map[string]bool{}
	for _, r := range c.inputReads {
		key := fmt.Sprintf("%q", r.path[r.from:])
		if checked[key] || c.err != nil {
			continue
		}
		checked[key] = true
		var last any
		next := -1
		for text := range all.Samples {
			v, n := follow(&value.Raw{JSON: text}, r.path, r.from)
			if n > next {
				last, next = v, n
			}
			if next == len(r.path) {
				break
			}
		}
		if next < len(r.path) {
			c.fail(r.node, r.at, "in every input, %s", noMember(last, r.path, next))
		}
	}
	return c.err
}

// CheckInputs refuses a scenario that reads a member which none of its inputs
// has. Load leaves that to a run, since a replay or a mock needs no inputs.
func (s *Scenario) CheckInputs() error { return s.misfit }
