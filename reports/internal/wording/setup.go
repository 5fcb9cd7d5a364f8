package wording

import (
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// Title names the run, such as "parity against the mock".
func Title(s *summary.Summary) string {
	target := s.Target
	if s.Simulated {
		target = "the simulated mock"
	} else if s.OnMock() {
		target = "the mock"
	}
	if s.Period != nil {
		target += ", " + periodText(s.Period)
	}
	return present.Plain(s.Scenario + " against " + target)
}

func periodText(p *summary.Period) string {
	if !p.To.Known() {
		return "from " + present.FormatClock(p.From.Duration()) + " on"
	}
	return between(p.From, p.To)
}

// Setup says what was run: target, load and client.
func Setup(s *summary.Summary) []present.Fact {
	if s.Capture != nil {
		return captureSetup(s)
	}
	return SetupAt(s, perSecond(figure.Figure(s.Run.Load.Rate)))
}

// SetupAt is Setup with these words for the rate.
func SetupAt(s *summary.Summary, rate string) []present.Fact {
	return present.Facts([]present.Fact{
		{Label: "target", Text: targetText(s)},
		{Label: "load", Text: present.Clip(s.Scenario, 60) + ": " + loadText(s, rate)},
		{Label: "client", Text: clientText(s)},
	})
}

func targetText(s *summary.Summary) string {
	t, p := s.Run.Target, present.Phrases{s.Target}
	p.AddIf(s.Simulated, "simulated")
	p.AddIf(s.Profile != "", "profile %s", t.ProfileLabel())
	p.AddIf(!s.OnMock() && t.Model != "", "model %s", t.Model)
	for model := range s.Models {
		p.AddIf(len(s.Models) == 1 && !s.OnMock() && model != t.Model, "answered by %s", present.Clip(model, 40))
	}
	p.Options(t.Options)
	p.Add("seed %d", s.Seed)
	return p.String()
}

func loadText(s *summary.Summary, rate string) string {
	l, scenario := s.Run.Load, s.Run.Scenario
	var p present.Phrases
	p.AddIf(l.Iterations > 0, "%s", present.Counted(l.Iterations, "iteration"))
	p.Add("%s", l.Pace(rate))
	if l.AtOnce() {
		p = present.Phrases{strings.Join(p, " ")}
	}
	if l.Duration > 0 {
		p[len(p)-1] += " for " + present.FormatDuration(l.Duration)
	}
	p.AddIf(l.Deadline > 0, "deadline %s", present.FormatDuration(l.Deadline))
	p.AddIf(scenario.Cases > 0, "from %s", present.Counted(scenario.Cases, "case"))
	p.Options(scenario.Options)
	p.AddIf(s.Run.Shard.Count > 1, "shard %d/%d", s.Run.Shard.Index, s.Run.Shard.Count)
	return p.String()
}

func clientText(s *summary.Summary) string {
	c := s.Run.Client
	var p present.Phrases
	p.AddIf(!c.Batching, "batching off")
	p.AddIf(c.Batching && c.Window == 0, "batch window 0 (same tick)")
	p.AddIf(c.Batching && c.Window > 0, "batch window %s", present.FormatDuration(c.Window))
	p.AddIf(c.Attempts <= 1, "retry %s (1 attempt)", c.Retry)
	p.AddIf(c.Attempts > 1, "retry %s (up to %d attempts)", c.Retry, c.Attempts)
	p.AddIf(c.MaxInFlight > 0, "%d in flight", c.MaxInFlight)
	p.AddIf(c.Timeout > 0, "timeout %s", present.FormatDuration(c.Timeout))
	for _, d := range dispatch.Changed(c) {
		if !slices.Contains([]string{"Window", "Attempts", "MaxInFlight", "Timeout"}, d.Field) { // those are above
			p.Add("%s %v", strings.ReplaceAll(string(d.Name), "-", " "), d.In(c))
		}
	}
	return p.String()
}
