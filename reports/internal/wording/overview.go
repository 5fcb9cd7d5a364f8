package wording

import (
	"fmt"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/summary"
)

// Overview gives the run's counts, rates and cost, a line for each.
func Overview(s *summary.Summary) []present.Fact {
	return present.Facts(
		present.Fact{Label: "iterations", Text: iterationsText(s)}, present.Fact{Label: "calls", Text: callsText(s)}, present.Fact{Label: "attempts", Text: attemptsText(s)},
		present.Fact{Label: "wall time", Text: wallText(s)}, present.Fact{Label: "mean call", Text: partsText(s)}, present.Fact{Label: "connections", Text: connectionsText(s)}, present.Fact{Label: "provider", Text: providerText(s)},
		present.Fact{Label: "cost", Text: costText(s)}, present.Fact{Label: "wasted", Text: wasteText(s)},
	)
}

func iterationsText(s *summary.Summary) string {
	it := s.Iterations
	if !s.Flows() || it.Total == 0 {
		return ""
	}
	p := present.Phrases{present.FormatCount(it.OK) + " of " + present.FormatCount(it.Total) + " ok"}
	p.Count(it.Halted, "halted")
	p.Count(it.Failed, "failed")
	p.Count(it.Dropped, "dropped")
	p.Count(it.Unfinished, "unfinished")
	return p.String() + "; success " + present.Share.FormatEstimate(it.Success)
}

func callsText(s *summary.Summary) string {
	c := s.Calls
	if c.Total == 0 {
		return "none"
	}
	p := present.Phrases{present.FormatCount(c.OK) + " of " + present.FormatCount(c.Total) + " ok"}
	p.Count(c.Failed, "failed")
	p.Count(c.Cancelled, "cancelled")
	p.Count(c.Unfinished, "unfinished")
	success := present.Phrases{"success " + present.Share.FormatEstimate(c.Success)}
	success.AddIf(c.FirstTry.Value < c.Success.Value, "%s at first try", present.Share.Format(c.FirstTry.Value))
	return p.String() + "; " + success.String()
}

func attemptsText(s *summary.Summary) string {
	a, r := s.Attempts, s.Requests
	if a.Total == 0 {
		return ""
	}
	text := present.FormatCount(a.Total) + " for " + present.Counted(r.Total, "request")
	if r.MaxBatch > 1 {
		text += " of " + present.Ratio.Format(r.MeanBatch) + " calls"
	}
	if a.PerRequest > 1 {
		text += " (" + present.Ratio.Format(a.PerRequest) + " per request)"
	}
	return text + ": " + tally(fold.CommonestFirst(a.ByStatus), 6)
}

func wallText(s *summary.Summary) string {
	wall, rate := present.Milliseconds.Format(s.Wall), present.PerSecond.Format
	switch {
	case !s.Wall.Known():
		return ""
	case s.Rate.OK < 0.95*s.Rate.Achieved:
		return fmt.Sprintf("%s; %s asked, %s started, %s succeeded",
			wall, rate(s.Rate.Asked), rate(s.Rate.Achieved), rate(s.Rate.OK))
	case s.Rate.Achieved.Known():
		return fmt.Sprintf("%s; %s asked, %s started", wall, rate(s.Rate.Asked), rate(s.Rate.Achieved))
	case s.Run.Load.Closed() && s.Rate.OK.Known():
		return fmt.Sprintf("%s, with %s succeeding", wall, rate(s.Rate.OK))
	}
	return wall
}

type part struct {
	name string
	mean figure.Figure
}

func listParts(p summary.Parts) (list []part, total figure.Figure) {
	list = []part{
		{"probe's own lateness", p.Late}, {"batch wait", p.BatchWait}, {"limiter wait", p.LimitWait},
		{"connecting", p.Connect}, {"on the wire", p.Wire}, {"back-off", p.Backoff},
	}
	for _, part := range list {
		total += part.mean
	}
	return list, total
}

// partsText leaves out the parts under 1%, and says nothing when only one is left.
func partsText(s *summary.Summary) string {
	list, total := listParts(s.Calls.Parts)
	var p present.Phrases
	for _, part := range list {
		p.AddIf(part.mean > total/100, "%s %s", present.Milliseconds.Format(part.mean), part.name)
	}
	if len(p) < 2 {
		return ""
	}
	return present.Milliseconds.Format(total) + ": " + p.String()
}

// connectionsText says nothing of a mock whose connections cost next to nothing.
func connectionsText(s *summary.Summary) string {
	a, ms := s.Attempts, present.Milliseconds.Format
	if a.Cold.Count == 0 || s.OnMock() && a.Connect.P50 < max(a.Cold.P50/10, 10) {
		return ""
	}
	var p present.Phrases
	p.AddIf(a.Warm.Count > 0, "%s warm at a median of %s", present.Counted(a.Warm.Count, "attempt"), ms(a.Warm.P50))
	p.AddIf(a.Warm.Count > 0, "%s cold at %s", present.FormatCount(a.Cold.Count), ms(a.Cold.P50))
	p.AddIf(a.Warm.Count == 0, "%s cold at a median of %s", present.Counted(a.Cold.Count, "attempt"), ms(a.Cold.P50))
	return fmt.Sprintf("%s (%s of it set-up)", p, ms(a.Connect.P50))
}

// providerText says nothing of the mock, which has no gateway in front of it.
func providerText(s *summary.Summary) string {
	a, ms := s.Attempts, present.Milliseconds.Format
	if a.Provider.Count == 0 || s.OnMock() {
		return ""
	}
	return fmt.Sprintf("%s of an attempt at the median; the gateway and the network add %s", ms(a.Provider.P50), ms(a.Gateway.P50))
}

func costText(s *summary.Summary) string {
	basis := "at list price"
	switch price := s.Run.Price; {
	case price != nil && present.Dollars.Format(s.Cost) == present.Dollars.Format(figure.Figure(price.Of(float64(s.Tokens.Input)))):
		basis = fmt.Sprintf("at $%g a million", *price)
	case s.OffList:
		basis = "billed"
	}
	p := present.Phrases{fmt.Sprintf("%s %s for %s", present.Dollars.Format(s.Cost), basis, present.Counted(s.Tokens.Input, "token"))}
	if s.Tokens.Estimated > 0 {
		p[0] += " (" + present.Share.Format(figure.Ratio(s.Tokens.Estimated, s.Tokens.Input)) + " estimated)"
	}
	p.AddIf(s.CostPer1000 > 0, "%s per 1,000 calls", present.Dollars.Format(s.CostPer1000))
	return p.String()
}

func wasteText(s *summary.Summary) string {
	if s.Waste.Cost == 0 {
		return ""
	}
	return fmt.Sprintf("%s of that (%s), on calls that were cancelled or given up", present.Dollars.Format(s.Waste.Cost), present.Share.Format(s.Waste.Cost/s.Cost))
}

// tally writes the first few counts, as "200 ×48, 503 ×8".
func tally(counts []summary.Taken, most int) string {
	var items []string
	for _, c := range counts {
		items = append(items, present.Clip(c.Name, 40)+" ×"+present.FormatCount(c.Count))
	}
	return present.FirstFew(items, most)
}
