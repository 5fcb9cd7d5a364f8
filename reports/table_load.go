package reports

import "strings"

var latencyColumns = []string{">count", ">min", ">p50", ">p90", ">p95", ">p99", ">max"}

const (
	thinMark = "*"
	thinNote = thinMark + " Thin: the run is too short to bound it."
)

// addLatency adds a row, and reports whether it marked a percentile as thin.
func (t *Table) addLatency(name string, l Latency, mark bool) (thin bool) {
	if l.Count == 0 {
		return false
	}
	ms := Milliseconds.Format
	tail := func(f Figure, i Interval) string {
		if !mark || i.High.Known() {
			return ms(f)
		}
		thin = true
		return thinMark + ms(f)
	}
	t.add(name, FormatCount(l.Count), ms(l.Min), ms(l.P50), tail(l.P90, l.P90Interval), tail(l.P95, l.P95Interval), tail(l.P99, l.P99Interval), ms(l.Max))
	return thin
}

// addRange adds a row that gives no tail, for a small part of the calls.
func (t *Table) addRange(name string, l Latency) {
	if ms := Milliseconds.Format; l.Count > 0 {
		t.add(name, FormatCount(l.Count), ms(l.Min), ms(l.P50), "", "", "", ms(l.Max))
	}
}

func (s *Summary) latencyTable() Table {
	t := newTable(LatencyTopic, "Latency", append([]string{"latency"}, latencyColumns...)...)
	thin := s.Flows() && t.addLatency("iterations", s.Iterations.Latency, true)
	thin = t.addLatency("calls ok", s.Calls.Latency, true) || thin
	var note sentences
	if thin {
		note.add(thinNote)
	}
	if s.Calls.FirstTry.Value < s.Calls.Success.Value {
		for _, g := range s.RetryTail.Groups {
			t.addRange("  "+g.Name(), g.Latency)
		}
		note.add("Of the slowest 5%% of ok calls, %s were retried.", Share.Format(s.RetryTail.SlowestRetried))
	}
	if s.Calls.OK == 0 && s.Calls.Total > 0 {
		t.add("calls ok", "0", "n/a", "n/a", "n/a", "n/a", "n/a", "n/a")
	}
	t.addRange("calls failed", s.Calls.FailedLatency)
	t.addRange("calls cancelled", s.Calls.CancelledLatency)
	t.Note = strings.Join(note, " ")
	return t
}

// Name is such as "2 attempts".
func (g RetryGroup) Name() string {
	if g.OrMore {
		return FormatCount(int64(g.Attempts)) + "+ attempts"
	}
	return Counted(g.Attempts, "attempt")
}

func (s *Summary) intervalsTable() Table {
	t := newTable(LatencyTopic, "Percentiles' 95% intervals", "latency", ">p50", ">p90", ">p95", ">p99")
	add := func(name string, l Latency) {
		if span := Milliseconds.FormatInterval; l.Count > 0 {
			t.add(name, span(l.P50Interval), span(l.P90Interval), span(l.P95Interval), span(l.P99Interval))
		}
	}
	if s.Flows() {
		add("iterations", s.Iterations.Latency)
	}
	add("calls ok", s.Calls.Latency)
	return t
}

func (s *Summary) partsTable() Table {
	t := newTable(LatencyTopic, "Where an ok call's time went", "part", ">mean", ">share")
	list, total := s.Calls.Parts.list()
	for _, part := range list {
		if part.mean > 0 {
			t.add(part.name, Milliseconds.Format(part.mean), Share.Format(part.mean/total))
		}
	}
	if len(t.Rows) == 1 { // all of it went one way
		t.Rows = nil
	}
	return t
}

func (s *Summary) wireTable() Table {
	t, a := newTable(LatencyTopic, "Answered attempts", append([]string{"time"}, latencyColumns...)...), s.Attempts
	split := a.Provider.Count > 0 && !s.mock() // the mock has no gateway in front of it
	if a.Cold.Count > 0 || split {
		t.addLatency("on a warm connection", a.Warm, false)
		t.addLatency("on a cold connection", a.Cold, false)
		t.addLatency("  of which set-up", a.Connect, false)
	}
	if split {
		t.addLatency("at the provider", a.Provider, false)
		t.addLatency("in the gateway and network", a.Gateway, false)
	}
	return t
}

func (s *Summary) retriesTable() Table {
	t := newTable(RetriesTopic, "Calls by the attempts that they used", "used", ">ok", ">failed", ">p50 of ok", ">p95 of ok")
	if s.Attempts.PerRequest > 1 {
		for _, g := range s.RetryTail.Groups {
			t.add(g.Name(), FormatCount(g.OK), FormatCount(g.Failed), Milliseconds.Format(g.Latency.P50), Milliseconds.Format(g.Latency.P95))
		}
	}
	return t
}

func (s *Summary) statusTable() Table {
	t := newTable(RetriesTopic, "Attempts by status", "status", ">attempts", ">share")
	if len(s.Attempts.ByStatus) > 1 || s.Attempts.FailureRate.Value > 0 {
		for _, status := range commonestFirst(s.Attempts.ByStatus) {
			t.add(describeCause(status.Name), FormatCount(status.Count), Share.Format(ratio(status.Count, s.Attempts.Total)))
		}
	}
	t.Note = "The target's failure rate is " + Share.FormatEstimate(s.Attempts.FailureRate) + ". Stale and abandoned attempts are outside it."
	return t
}

func (s *Summary) failuresTable() Table {
	t := newTable(FailuresTopic, "Failures by cause", "failed with", ">calls", ">iterations", "first at", "first message")
	for _, f := range s.Failures {
		iterations, node := "", ""
		if s.Flows() {
			iterations, node = FormatCount(f.Iterations), f.Node
		}
		t.add(describeCause(f.Cause), FormatCount(f.Calls), iterations, node, clip(f.Message, 200))
	}
	return t.withoutBlanks()
}
