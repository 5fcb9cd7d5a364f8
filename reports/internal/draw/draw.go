// Package draw makes the plots of runs and studies, for the page and for files.
// It computes no statistic of its own.
package draw

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
)

// OfRun lists a run's figures, without those that would have nothing to show.
func OfRun(s *reports.Summary) []*chart.Plot {
	figures := []*chart.Plot{histogram(s), percentiles(s), timeline(s), overTime(s), retryTail(s), tree(s)}
	for i, in := range s.Incidents {
		if len(in.CloseUp.Points) > 0 {
			figures = append(figures, closeUp(in, i+1))
		}
	}
	for i, q := range Questions(s) {
		if len(q.Bins) == 0 { // no answer had probabilities
			continue
		}
		for _, f := range []*chart.Plot{reliability(q), coverage(q, s.Run.MaxError)} {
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
