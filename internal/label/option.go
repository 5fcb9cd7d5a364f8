// Package label reads what a person wrote for one of a question's answers.
package label

import (
	"fmt"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/jev"
)

// Option returns the index of the option that a scenario or a setting names:
// a choice's by its exact name, a score's level by its number from 0 or its name.
func Option(q *jev.Question, name string) (int, error) {
	i := q.Option(name)
	if i < 0 {
		return i, fmt.Errorf("the question has no option %q; %s", name, present.Suggest(name, q.Options))
	}
	return i, nil
}
