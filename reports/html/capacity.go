package html

import (
	"io"

	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/reports/plots"
)

// WriteCapacity writes the report of a capacity search.
func WriteCapacity(w io.Writer, s *capacity.Search) error {
	brief := s.Brief(false)
	all := contents{plots.OfCapacity(s), brief.Tables}
	return studyPage(brief, s.Steps[0].Summary.Run, s.Complete, all.section("Steps", capacity.StepsTopic, "")).write(w)
}
