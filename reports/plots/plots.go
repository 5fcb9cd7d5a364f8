// Package plots saves the plots of a run or a study as files.
package plots

import (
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

// SaveComparison is Save for a comparison.
func SaveComparison(dir string, c *compare.Comparison, format string) ([]string, error) {
	return chart.Save(dir, draw.OfComparison(c), c.Brief(false).Title, format)
}

// SaveCapacity is Save for a capacity search.
func SaveCapacity(dir string, s *capacity.Search, format string) ([]string, error) {
	return chart.Save(dir, draw.OfCapacity(s), s.Brief(false).Title, format)
}

// SaveTuning is Save for a tuning.
func SaveTuning(dir string, t *tune.Tuning, format string) ([]string, error) {
	return chart.Save(dir, draw.OfTuning(t), t.Brief(false).Title, format)
}
