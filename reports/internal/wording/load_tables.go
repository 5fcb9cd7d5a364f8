package wording

import (
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

var latencyColumns = []string{">count", ">min", ">p50", ">p90", ">p95", ">p99", ">max"}

const (
	thinMark = "*"
	thinNote = thinMark + " Thin: the run is too short to bound it."
)

// addLatency adds a row, and reports whether it marked a percentile as thin.
func addLatency(t *present.Table, name string, l summary.Latency, mark bool) (thin bool) {
	if l.Count == 0 {
		return false
	}
	tail := func(f figure.Figure, i figure.Interval) string {
		if !mark || i.High.Known() {
			return millis(f)
		}
		thin = true
		return thinMark + millis(f)
	}
	t.Add(name, count(l.Count), millis(l.Min), millis(l.P50), tail(l.P90, l.P90Interval), tail(l.P95, l.P95Interval),
		tail(l.P99, l.P99Interval), millis(l.Max))
	return thin
}

// addRange adds a row that gives no tail, for a small part of the calls.
func addRange(t *present.Table, name string, l summary.Latency) {
	if l.Count > 0 {
		t.Add(name, count(l.Count), millis(l.Min), millis(l.P50), "", "", "", millis(l.Max))
	}
}

func latencyTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.LatencyTopic, "Latency", append([]string{"latency"}, latencyColumns...)...)
	thin := s.Flows() && addLatency(&t, "iterations", s.Iterations.Latency, true)
	thin = addLatency(&t, "calls ok", s.Calls.Latency, true) || thin
	var note present.Sentences
	if thin {
		note.Add(thinNote)
	}
	if s.Calls.FirstTry.Value < s.Calls.Success.Value {
		for _, g := range s.RetryTail.Groups {
			addRange(&t, "  "+groupName(g), g.Latency)
		}
		note.Add("Of the slowest 5%% of ok calls, %s were retried.", percent(s.RetryTail.SlowestRetried))
	}
	if s.Calls.OK == 0 && s.Calls.Total > 0 {
		t.Add("calls ok", "0", "n/a", "n/a", "n/a", "n/a", "n/a", "n/a")
	}
	addRange(&t, "calls failed", s.Calls.FailedLatency)
	addRange(&t, "calls cancelled", s.Calls.CancelledLatency)
	t.Note = strings.Join(note, " ")
	return t
}

// groupName is such as "2 attempts".
func groupName(g summary.RetryGroup) string {
	if g.OrMore {
		return count(int64(g.Attempts)) + "+ attempts"
	}
	return present.Counted(g.Attempts, "attempt")
}

func intervalsTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.LatencyTopic, "Percentiles' 95% intervals", "latency", ">p50", ">p90", ">p95", ">p99")
	add := func(name string, l summary.Latency) {
		span := present.Milliseconds.FormatInterval
		if l.Count > 0 {
			t.Add(name, span(l.P50Interval), span(l.P90Interval), span(l.P95Interval), span(l.P99Interval))
		}
	}
	if s.Flows() {
		add("iterations", s.Iterations.Latency)
	}
	add("calls ok", s.Calls.Latency)
	return t
}

func partsTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.LatencyTopic, "Where an ok call's time went", "part", ">mean", ">share")
	list, total := listParts(s.Calls.Parts)
	for _, part := range list {
		if part.mean > 0 {
			t.Add(part.name, millis(part.mean), percent(part.mean/total))
		}
	}
	if len(t.Rows) == 1 { // all of it went one way
		t.Rows = nil
	}
	return t
}

func wireTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.LatencyTopic, "Answered attempts", append([]string{"time"}, latencyColumns...)...)
	a := s.Attempts
	split := a.Provider.Count > 0 && !s.OnMock() // the mock has no gateway in front of it
	if a.Cold.Count > 0 || split {
		addLatency(&t, "on a warm connection", a.Warm, false)
		addLatency(&t, "on a cold connection", a.Cold, false)
		addLatency(&t, "  of which set-up", a.Connect, false)
	}
	if split {
		addLatency(&t, "at the provider", a.Provider, false)
		addLatency(&t, "in the gateway and network", a.Gateway, false)
	}
	return t
}

func retriesTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.RetriesTopic, "Calls by the attempts that they used", "used", ">ok", ">failed",
		">p50 of ok", ">p95 of ok")
	if s.Retried() {
		for _, g := range s.RetryTail.Groups {
			t.Add(groupName(g), count(g.OK), count(g.Failed), millis(g.Latency.P50), millis(g.Latency.P95))
		}
	}
	return t
}

func statusTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.RetriesTopic, "Attempts by status", "status", ">attempts", ">share")
	if len(s.Attempts.ByStatus) > 1 || s.Attempts.FailureRate.Value > 0 {
		for _, status := range fold.CommonestFirst(s.Attempts.ByStatus) {
			t.Add(describeCause(status.Name), count(status.Count),
				percent(figure.Ratio(status.Count, s.Attempts.Total)))
		}
	}
	t.Note = "The target's failure rate is " + present.Share.FormatEstimate(s.Attempts.FailureRate) +
		". Stale and abandoned attempts are outside it."
	return t
}

func failuresTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.FailuresTopic, "Failures by cause", "failed with", ">calls", ">iterations",
		"first at", "first message")
	for _, f := range s.Failures {
		iterations, node := "", ""
		if s.Flows() {
			iterations, node = count(f.Iterations), nodeAt(s, f.Node)
		}
		t.Add(describeCause(f.Cause), count(f.Calls), iterations, node, present.Clip(f.Message, 200))
	}
	return t.WithoutBlanks()
}
