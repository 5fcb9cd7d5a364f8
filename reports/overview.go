package reports

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jevprobe/probe/record"
)

// Title names the run, such as "parity against the mock".
func (s *Summary) Title() string {
	target := s.Target
	if s.Simulated {
		target = "the simulated mock"
	} else if s.mock() {
		target = "the mock"
	}
	return Plain(s.Scenario + " against " + target)
}

// phrases gathers the parts of one fact.
type phrases []string

func (p *phrases) add(when bool, format string, args ...any) {
	if when {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
}

func (p *phrases) count(n int64, what string) { p.add(n > 0, "%s %s", FormatCount(n), what) }

func (p *phrases) options(options map[string]string) {
	for _, flag := range slices.Sorted(maps.Keys(options)) {
		p.add(true, "%s", strings.TrimSpace(strings.TrimLeft(flag, "-")+" "+options[flag]))
	}
}

func (p phrases) String() string { return strings.Join(p, ", ") }

// facts makes a list of those that have something to say.
func facts(all ...Fact) []Fact {
	for i := range all {
		all[i].Text = Plain(all[i].Text)
	}
	return slices.DeleteFunc(all, func(f Fact) bool { return f.Text == "" })
}

// Setup says what was run: target, load and client.
func (s *Summary) Setup() []Fact {
	return facts(Fact{"target", s.targetText()}, Fact{"load", clip(s.Scenario, 60) + ": " + s.loadText()}, Fact{"client", s.clientText()})
}

func (s *Summary) targetText() string {
	t, p := s.Run.Target, phrases{s.Target}
	p.add(s.Simulated, "simulated")
	p.add(s.Profile != "", "profile %s", s.Profile)
	p.add(!s.mock() && t.Model != "", "model %s", t.Model)
	for model := range s.Models {
		p.add(len(s.Models) == 1 && !s.mock() && model != t.Model, "answered by %s", clip(model, 40))
	}
	p.options(t.Options)
	p.add(true, "seed %d", s.Seed)
	return p.String()
}

func (s *Summary) loadText() string {
	l, scenario := s.Run.Load, s.Run.Scenario
	var p phrases
	p.add(l.Iterations > 0, "%s", counted(l.Iterations, "iteration"))
	switch {
	case l.Shape == record.Burst:
		p = phrases{counted(l.Iterations, "iteration") + " at once"}
	case l.Shape == record.ClosedLoop:
		p.add(true, "%d at a time", l.Concurrency)
	case l.Arrivals == "replay":
		p.add(true, "at the cases' own times")
	case l.Arrivals == "ramp":
		p.add(true, "a ramp up to %s", PerSecond.Format(Figure(l.Rate)))
	default:
		p.add(true, "%s %s", PerSecond.Format(Figure(l.Rate)), cmp.Or(l.Arrivals, "constant"))
	}
	if l.Duration > 0 {
		p[len(p)-1] += " for " + FormatDuration(l.Duration)
	}
	p.add(l.Deadline > 0, "deadline %s", FormatDuration(l.Deadline))
	p.add(scenario.Cases > 0, "from %s", counted(int64(scenario.Cases), "case"))
	p.options(scenario.Options)
	p.add(s.Run.Shard.Count > 1, "shard %d/%d", s.Run.Shard.Index, s.Run.Shard.Count)
	return p.String()
}

func (s *Summary) clientText() string {
	c := s.Run.Client
	var p phrases
	p.add(!c.Batching, "batching off")
	p.add(c.Batching && c.Window == 0, "batch window 0 (same tick)")
	p.add(c.Batching && c.Window > 0, "batch window %s", FormatDuration(c.Window))
	p.add(c.Attempts <= 1, "retry %s (1 attempt)", c.Retry)
	p.add(c.Attempts > 1, "retry %s (up to %d attempts)", c.Retry, c.Attempts)
	p.add(c.MaxInFlight > 0, "%d in flight", c.MaxInFlight)
	p.add(c.Timeout > 0, "timeout %s", FormatDuration(c.Timeout))
	return p.String()
}

// Overview gives the run's counts, rates and cost, a line for each.
func (s *Summary) Overview() []Fact {
	return facts(
		Fact{"iterations", s.iterationsText()}, Fact{"calls", s.callsText()}, Fact{"attempts", s.attemptsText()},
		Fact{"wall time", s.wallText()}, Fact{"mean call", s.partsText()}, Fact{"connections", s.connectionsText()}, Fact{"provider", s.providerText()},
		Fact{"cost", s.costText()}, Fact{"wasted", s.wasteText()},
	)
}

func (s *Summary) iterationsText() string {
	it := s.Iterations
	if !s.flows() || it.Total == 0 {
		return ""
	}
	p := phrases{FormatCount(it.OK) + " of " + FormatCount(it.Total) + " ok"}
	p.count(it.Halted, "halted")
	p.count(it.Failed, "failed")
	p.count(it.Dropped, "dropped")
	p.count(it.Unfinished, "unfinished")
	return p.String() + "; success " + Share.FormatEstimate(it.Success)
}

func (s *Summary) callsText() string {
	c := s.Calls
	if c.Total == 0 {
		return "none"
	}
	p := phrases{FormatCount(c.OK) + " of " + FormatCount(c.Total) + " ok"}
	p.count(c.Failed, "failed")
	p.count(c.Cancelled, "cancelled")
	p.count(c.Unfinished, "unfinished")
	success := phrases{"success " + Share.FormatEstimate(c.Success)}
	success.add(c.FirstTry.Value < c.Success.Value, "%s at first try", Share.Format(c.FirstTry.Value))
	return p.String() + "; " + success.String()
}

func (s *Summary) attemptsText() string {
	a, r := s.Attempts, s.Requests
	if a.Total == 0 {
		return ""
	}
	text := FormatCount(a.Total) + " for " + counted(r.Total, "request")
	if r.MaxBatch > 1 {
		text += " of " + Ratio.Format(r.MeanBatch) + " calls"
	}
	if a.PerRequest > 1 {
		text += " (" + Ratio.Format(a.PerRequest) + " per request)"
	}
	return text + ": " + tally(a.ByStatus, 6)
}

func (s *Summary) wallText() string {
	wall, rate := Milliseconds.Format(s.Wall), PerSecond.Format
	switch {
	case !s.Wall.Known():
		return ""
	case s.Rate.Achieved.Known():
		return fmt.Sprintf("%s; %s asked, %s started", wall, rate(s.Rate.Asked), rate(s.Rate.Achieved))
	case s.Run.Load.Shape == record.ClosedLoop && s.Rate.OK.Known():
		return fmt.Sprintf("%s, with %s succeeding", wall, rate(s.Rate.OK))
	}
	return wall
}

type part struct {
	name string
	mean Figure
}

func (p Parts) list() (list []part, total Figure) {
	list = []part{
		{"late start", p.Late}, {"batch wait", p.BatchWait}, {"limiter wait", p.LimitWait},
		{"connecting", p.Connect}, {"on the wire", p.Wire}, {"back-off", p.Backoff},
	}
	for _, part := range list {
		total += part.mean
	}
	return list, total
}

// partsText leaves out the parts under 1%, and says nothing when only one is left.
func (s *Summary) partsText() string {
	list, total := s.Calls.Parts.list()
	var p phrases
	for _, part := range list {
		p.add(part.mean > total/100, "%s %s", Milliseconds.Format(part.mean), part.name)
	}
	if len(p) < 2 {
		return ""
	}
	return Milliseconds.Format(total) + ": " + p.String()
}

// connectionsText says nothing of a mock whose connections cost next to nothing.
func (s *Summary) connectionsText() string {
	a, ms := s.Attempts, Milliseconds.Format
	if a.Cold.Count == 0 || s.mock() && a.Connect.P50 < max(a.Cold.P50/10, 10) {
		return ""
	}
	var p phrases
	p.add(a.Warm.Count > 0, "%s warm at a median of %s", counted(a.Warm.Count, "attempt"), ms(a.Warm.P50))
	p.add(a.Warm.Count > 0, "%s cold at %s", FormatCount(a.Cold.Count), ms(a.Cold.P50))
	p.add(a.Warm.Count == 0, "%s cold at a median of %s", counted(a.Cold.Count, "attempt"), ms(a.Cold.P50))
	return fmt.Sprintf("%s (%s of it set-up)", p, ms(a.Connect.P50))
}

// providerText says nothing of the mock, which has no gateway in front of it.
func (s *Summary) providerText() string {
	a, ms := s.Attempts, Milliseconds.Format
	if a.Provider.Count == 0 || s.mock() {
		return ""
	}
	return fmt.Sprintf("%s of an attempt at the median; the gateway and the network add %s", ms(a.Provider.P50), ms(a.Gateway.P50))
}

func (s *Summary) costText() string {
	p := phrases{fmt.Sprintf("%s at list price for %s", Dollars.Format(s.Cost), counted(s.Tokens.Input, "token"))}
	if s.Tokens.Estimated > 0 {
		p[0] += " (" + Share.Format(ratio(s.Tokens.Estimated, s.Tokens.Input)) + " estimated)"
	}
	p.add(s.CostPer1000 > 0, "%s per 1,000 calls", Dollars.Format(s.CostPer1000))
	return p.String()
}

func (s *Summary) wasteText() string {
	if s.Waste.Cost == 0 {
		return ""
	}
	return fmt.Sprintf("%s of that (%s), on calls that were cancelled or given up", Dollars.Format(s.Waste.Cost), Share.Format(s.Waste.Cost/s.Cost))
}
