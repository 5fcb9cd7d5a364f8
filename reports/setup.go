package reports

import (
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/dispatch"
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

// Setup says what was run: target, load and client.
func (s *Summary) Setup() []Fact {
	return facts(Fact{"target", s.targetText()}, Fact{"load", clip(s.Scenario, 60) + ": " + s.loadText()}, Fact{"client", s.clientText()})
}

func (s *Summary) targetText() string {
	t, p := s.Run.Target, phrases{s.Target}
	p.add(s.Simulated, "simulated")
	p.add(s.Profile != "", "profile %s", t.ProfileLabel())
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
	p.add(l.Iterations > 0, "%s", Counted(l.Iterations, "iteration"))
	p.add(true, "%s", l.Pace(PerSecond.Format(Figure(l.Rate))))
	if l.AtOnce() {
		p = phrases{strings.Join(p, " ")}
	}
	if l.Duration > 0 {
		p[len(p)-1] += " for " + FormatDuration(l.Duration)
	}
	p.add(l.Deadline > 0, "deadline %s", FormatDuration(l.Deadline))
	p.add(scenario.Cases > 0, "from %s", Counted(scenario.Cases, "case"))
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
	for _, d := range dispatch.Changed(c) {
		if !slices.Contains([]string{"Window", "Attempts", "MaxInFlight", "Timeout"}, d.Field) { // those are above
			p.add(true, "%s %v", strings.ReplaceAll(string(d.Name), "-", " "), d.In(c))
		}
	}
	return p.String()
}
