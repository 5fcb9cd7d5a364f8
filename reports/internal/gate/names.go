package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
)

// Metrics lists every metric. Those of answer quality have QUESTION in place of a question's key.
func Metrics() []Metric { return slices.Clone(metrics) }

// MetricsHelp lists the metrics and their meanings, for a command's help.
func MetricsHelp() string {
	var list []present.Fact
	for _, m := range metrics {
		last := len(list) - 1
		if last >= 0 && list[last].Text == m.Help {
			list[last].Label += "|" + m.Name[strings.LastIndex(m.Name, ".")+1:]
		} else {
			list = append(list, present.Fact{Label: "  " + m.Name, Text: m.Help})
		}
	}
	return present.FactsText(list)
}

// ParseMetric finds a metric by its name, among those of a scenario with these questions.
func ParseMetric(name string, questions []record.Question) (Metric, error) {
	name = strings.TrimSpace(name)
	var known []string
	for _, m := range metrics {
		for _, m := range m.expand(questions) {
			stem := strings.TrimSuffix(m.Name, "T")
			switch {
			case m.fixed && strings.HasPrefix(name, stem):
				return m.withThreshold(name, name[len(stem):])
			case m.fixed:
				known = append(known, stem+"0.9")
			case m.Name == name:
				return m, nil
			default:
				known = append(known, m.Name)
			}
		}
	}
	suggestion := nearest(name, known)
	if suggestion != "" {
		return Metric{}, fmt.Errorf("no metric is called %q; did you mean %s?",
			present.Clip(name, 80), present.Plain(suggestion))
	}
	if strings.HasPrefix(name, "quality.") {
		keys := []string{}
		for _, q := range questions {
			keys = append(keys, present.Plain(q.Key))
		}
		return Metric{}, fmt.Errorf("no metric is called %q; write quality.QUESTION.accuracy or the like, "+
			"where QUESTION is one of: %s", present.Clip(name, 80), present.FirstFew(keys, 12))
	}
	return Metric{}, fmt.Errorf("no metric is called %q; the help lists them", present.Clip(name, 80))
}

// expand gives the metric itself, or one for each question that it suits.
func (m Metric) expand(questions []record.Question) []Metric {
	if !m.OnQuality() {
		return []Metric{m}
	}
	var list []Metric
	for _, q := range questions {
		if m.only == "" || m.only == q.Type {
			each := m
			each.Name, each.Question = strings.Replace(m.Name, anyQuestion, q.Key, 1), q.Key
			list = append(list, each)
		}
	}
	return list
}

// nearest is the known name that was most likely meant: one a few edits away,
// or else the first that has the same last part or starts the same.
func nearest(name string, known []string) string {
	name = strings.ToLower(present.Clip(name, 200))
	best := present.Nearest(name, known, min(len(name)/3, 3))
	if best == "" { // a threshold's figures lie deeper in summary.json, or want their threshold
		short := strings.Replace(name, ".threshold.", ".", 1)
		best = cmp.Or(present.Nearest(short, known, 0), present.Nearest(short+"@0.9", known, 0))
	}
	if best != "" || strings.HasPrefix(name, "quality.") && strings.Count(name, ".") > 1 {
		return best
	}
	last := name[strings.LastIndex(name, ".")+1:]
	for _, k := range known {
		if strings.HasSuffix(k, "."+last) || strings.HasPrefix(k, name+".") {
			return k
		}
	}
	return ""
}
