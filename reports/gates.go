package reports

import (
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// A Metric is a figure that gates, comparisons and capacity searches can name.
type Metric = gate.Metric

// A Gate is a requirement on a metric, such as calls.p95<800ms.
type Gate = gate.Gate

// ParseMetric finds a metric by its name, among those of a scenario with these questions.
func ParseMetric(name string, qs []record.Question) (Metric, error) {
	return gate.ParseMetric(name, qs)
}

// ParseGate reads a requirement on a run whose scenario has these questions.
func ParseGate(text string, qs []record.Question) (Gate, error) { return gate.Parse(text, qs) }

// CheckGates judges the run by the gates, and keeps the results in s.Gates.
func CheckGates(s *Summary, gates []Gate) { gate.Check(s, gates) }

// MetricsHelp lists the metrics and their meanings.
func MetricsHelp() string { return gate.MetricsHelp() }
