package search

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/capacity"
)

// plottedSteps is how many steps of a simulated search get plots: the last, which are near the edge.
// Plots take longer to draw than a short step does to simulate, and most of the folder's size.
const plottedSteps = 4

// linkSteps names the folders of the steps' pages, and lists those pages.
func linkSteps(s *capacity.Search, storedIn map[*capacity.Step]string) (parts []study.Part) {
	for n, step := range s.Steps {
		part := partOf(n+1, step.Summary)
		step.Dir, part.StoredIn = part.Dir, storedIn[step]
		if step.Summary.Simulated && n < len(s.Steps)-plottedSteps {
			part.NoPlots = "This page has no plots. A simulated search draws them only for its last steps."
		}
		parts = append(parts, part)
	}
	return parts
}

func partOf(number int, s *reports.Summary) study.Part {
	name := fmt.Sprintf("step %d, at %s", number, present.PerSecond.Format(figure.Figure(s.Run.Load.Rate)))
	return study.Part{Dir: fmt.Sprintf(stepPattern, number), Name: name, Summary: s}
}

// ReadStep reads a step's folder, with or without a record. The part is nil if dir is no such folder.
func ReadStep(dir string) (*study.Part, error) {
	parent, name := study.Locate(dir)
	number, _ := strconv.Atoi(strings.TrimPrefix(name, "step-"))
	if number < 1 || !results.Holds(parent, results.CapacityFile) {
		return nil, nil
	}
	stored, warnings, err := readStep(dir)
	if err != nil || stored.Step == nil {
		return nil, err
	}
	s := stored.Step.Summary
	part := partOf(number, s)
	s.Warnings = append(s.Warnings, warnings...)
	if stored.Step.Verdict != "" {
		part.StoredIn = dir
		return &part, nil
	}
	gates, err := outcome.ParseGates(s.Run.Require, &s.Run)
	reports.CheckGates(s, gates)
	return &part, err
}
