// Package plots saves the plots of a run or a study as files.
package plots

import (
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/draw"
	"github.com/jevprobe/probe/reports/internal/wording"
	"github.com/jevprobe/probe/reports/tune"
)

// Save writes each of a run's figures to a file in dir, which it makes if need
// be, and returns their paths. The format is "png" or "svg".
func Save(dir string, s *reports.Summary, format string) ([]string, error) {
	return chart.Save(dir, draw.OfRun(s), wording.Title(s), format)
}

// SaveStudy is Save for a comparison, a capacity search or a tuning.
func SaveStudy(dir string, study present.Study, format string) ([]string, error) {
	var figures []*chart.Plot
	switch s := study.(type) {
	case *compare.Comparison:
		figures = draw.OfComparison(s)
	case *capacity.Search:
		figures = draw.OfCapacity(s)
	case *tune.Tuning:
		figures = draw.OfTuning(s)
	}
	return chart.Save(dir, figures, study.Brief(false).Title, format)
}
