package scenarios

import (
	"fmt"

	"github.com/jevprobe/probe/internal/textfile"
)

// What a run's unfinished iterations may take of memory.
const (
	// maxRoom bounds their trees, in visits to nodes. A call takes as much as four, and a question a quarter of one.
	maxRoom   = 3_000_000
	visitSize = 400 // bytes, about
	// maxHeld bounds what is known only as they run: values, states, traces and the visits of walks.
	maxHeld = 768 * textfile.MiB
)

var errHeld = fmt.Errorf("unfinished iterations hold over %v; run fewer at once, or make smaller values", maxHeld)

// MostAtOnce is how many iterations of s may be unfinished in one run.
func (s *Scenario) MostAtOnce() int { return max(1, maxRoom/s.root.room) }

// Hold implements script.Env. The bytes count until the iteration ends.
func (f *frame) Hold(bytes int) error {
	if !f.it.ended {
		f.it.held += bytes
		f.it.runner.held += bytes
	}
	if f.it.runner.held > int(maxHeld) {
		return errHeld
	}
	return nil
}
