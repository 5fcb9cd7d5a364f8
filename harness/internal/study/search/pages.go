package search

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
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

// simulatedRoom is the size, in bytes, from which a simulated search's folder takes no more plots.
// That leaves room under 10 MB for the page that passes it, and for those without plots.
const simulatedRoom = 7_000_000

// linkSteps names the folders of the steps' pages, and lists those pages. The last steps, near the edge, come first.
func linkSteps(s *capacity.Search, storedIn map[*capacity.Step]string) (parts []study.Part) {
	for n, step := range slices.Backward(s.Steps) {
		part := partOf(n+1, step.Summary)
		step.Dir, part.StoredIn = part.Dir, storedIn[step]
		parts = append(parts, part)
	}
	return parts
}

// roomForPages is as study.WriteParts takes it.
func roomForPages(s *capacity.Search, out string) int {
	if out == "" || !s.Steps[0].Summary.Simulated {
		return 0
	}
	room, folder := int64(simulatedRoom), os.DirFS(out)
	for _, pattern := range []string{"*.json", "step-*/*.json*"} {
		names, _ := fs.Glob(folder, pattern) // the patterns are well formed
		for _, name := range names {
			if info, err := fs.Stat(folder, name); err == nil {
				room -= info.Size()
			}
		}
	}
	return int(max(room, 1))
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
