package summary

import (
	"maps"
	"strings"

	"github.com/jevprobe/probe/record"
)

// A Part places a summary in a study, as one of its variants, steps or candidates.
type Part struct {
	Name string
	// Linked is set when the study's page is in the folder above the part's.
	Linked bool
	// NoPlots says why the page has none. It is empty if it has them.
	NoPlots string
}

// Restore gives a summary that was read from its JSON what that leaves out and a page needs, plots apart.
func (s *Summary) Restore(run record.Run) {
	s.Run = run
	first, _, more := strings.Cut(s.Finding, ". ")
	if more {
		s.Headline = first + "."
	}
	maps.DeleteFunc(s.Quality, func(_ string, q *Quality) bool { return q == nil })
	for key, q := range s.Quality {
		q.Key = key
	}
}
