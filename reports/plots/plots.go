// Package plots draws a run's Summary with gonum: as SVG for the HTML report,
// and as files. It computes no statistic of its own.
package plots

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// OfRun lists a run's figures, without those that would have nothing to show.
func OfRun(s *reports.Summary) []*chart.Plot {
	figures := []*chart.Plot{histogram(s), percentiles(s), timeline(s), overTime(s), retryTail(s), tree(s)}
	for i, q := range Questions(s) {
		if len(q.Bins) == 0 { // no answer had probabilities
			continue
		}
		for _, f := range []*chart.Plot{reliability(q), coverage(q)} {
			f.Name = strings.TrimSuffix(fmt.Sprintf("%s-%d-%s", f.Name, i+1, slug(q.Key)), "-")
			f.Topic, f.Question = present.QualityTopic, q.Key
			figures = append(figures, f)
		}
	}
	return slices.DeleteFunc(figures, func(f *chart.Plot) bool { return f == nil })
}

// slug keeps what every file system takes of a name.
func slug(name string) string {
	words := strings.Join(strings.FieldsFunc(strings.ToLower(name), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}), "-")
	return words[:min(len(words), 40)]
}

// Save writes each of a run's figures to a file in dir, which it makes if need
// be, and returns their paths. The format is "png" or "svg".
func Save(dir string, s *reports.Summary, format string) ([]string, error) {
	return chart.Save(dir, OfRun(s), wording.Title(s), format)
}
