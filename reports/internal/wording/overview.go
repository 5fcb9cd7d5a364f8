package wording

import (
	"fmt"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// Overview gives the run's counts, rates and cost, a line for each.
func Overview(s *summary.Summary) []present.Fact {
	return present.Facts([]present.Fact{
		{Label: "iterations", Text: iterationsText(s)}, {Label: "calls", Text: callsText(s)},
		{Label: "attempts", Text: attemptsText(s)}, {Label: "wall time", Text: wallText(s)},
		{Label: "peak rate", Text: peakText(s)},
		{Label: "mean call", Text: partsText(s)}, {Label: "connections", Text: connectionsText(s)},
		{Label: "provider", Text: providerText(s)}, {Label: "cost", Text: costText(s)},
		{Label: "wasted", Text: wasteText(s)},
	})
}

func iterationsText(s *summary.Summary) string {
	it := s.Iterations
	if !s.Flows() || it.Total == 0 {
		return ""
	}
	p := present.Phrases{count(it.OK) + " of " + count(it.Total) + " ok"}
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
	p := present.Phrases{count(c.OK) + " of " + count(c.Total) + " ok"}
	p.Count(c.Failed, "failed")
	p.Count(c.Cancelled, "cancelled")
	p.Count(c.Unfinished, "unfinished")
	success := present.Phrases{"success " + present.Share.FormatEstimate(c.Success)}
	success.AddIf(c.FirstTry.Value < c.Success.Value, "%s at first try", percent(c.FirstTry.Value))
	return p.String() + "; " + success.String()
}

func attemptsText(s *summary.Summary) string {
	a, r := s.Attempts, s.Requests
	if a.Total == 0 {
		return ""
	}
	text := count(a.Total) + " for " + present.Counted(r.Total, "request")
	if r.MaxBatch > 1 {
		text += " of " + ratio(r.MeanBatch) + " calls"
	}
	if a.PerRequest > 1 {
		text += " (" + ratio(a.PerRequest) + " per request)"
	}
	if a.Hedges > 0 {
		text += ", with " + present.Counted(a.Hedges, "hedge")
	}
	return text + ": " + tally(fold.CommonestFirst(a.ByStatus), 6)
}

func wallText(s *summary.Summary) string {
	wall := millis(s.Wall)
	switch {
	case !s.Wall.Known():
		return ""
	case s.Capture != nil && s.Rate.Asked.Known():
		return fmt.Sprintf("%s; iterations came at %s", wall, perSecond(s.Rate.Asked))
	case s.Rate.OK < 0.95*s.Rate.Achieved:
		return fmt.Sprintf("%s; %s asked, %s started, %s succeeded",
			wall, perSecond(s.Rate.Asked), perSecond(s.Rate.Achieved), perSecond(s.Rate.OK))
	case s.Rate.Achieved.Known():
		return fmt.Sprintf("%s; %s asked, %s started", wall, perSecond(s.Rate.Asked), perSecond(s.Rate.Achieved))
	case s.Run.Load.Closed() && s.Rate.OK.Known():
		return fmt.Sprintf("%s, with %s succeeding", wall, perSecond(s.Rate.OK))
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
		p.AddIf(part.mean > total/100, "%s %s", millis(part.mean), part.name)
	}
	if len(p) < 2 {
		return ""
	}
	return millis(total) + ": " + p.String()
}

// connectionsText says nothing of a mock whose connections cost next to nothing.
func connectionsText(s *summary.Summary) string {
	a := s.Attempts
	if a.Cold.Count == 0 || s.OnMock() && a.Connect.P50 < max(a.Cold.P50/10, 10) {
		return ""
	}
	var p present.Phrases
	p.AddIf(a.Warm.Count > 0, "%s warm at a median of %s", present.Counted(a.Warm.Count, "attempt"), millis(a.Warm.P50))
	p.AddIf(a.Warm.Count > 0, "%s cold at %s", count(a.Cold.Count), millis(a.Cold.P50))
	p.AddIf(a.Warm.Count == 0, "%s cold at a median of %s",
		present.Counted(a.Cold.Count, "attempt"), millis(a.Cold.P50))
	return fmt.Sprintf("%s (%s of it set-up)", p, millis(a.Connect.P50))
}

// providerText says nothing of the mock, which has no gateway in front of it.
func providerText(s *summary.Summary) string {
	a := s.Attempts
	if a.Provider.Count == 0 || s.OnMock() {
		return ""
	}
	return fmt.Sprintf("%s of an attempt at the median; the gateway and the network add %s",
		millis(a.Provider.P50), millis(a.Gateway.P50))
}

func costText(s *summary.Summary) string {
	basis := "at list price"
	price := s.Run.Price
	switch {
	case price != nil && dollars(s.Cost) == dollars(figure.Figure(price.Of(float64(s.Tokens.Input)))):
		basis = fmt.Sprintf("at $%g a million", *price)
	case s.OffList:
		basis = "billed"
	}
	p := present.Phrases{fmt.Sprintf("%s %s for %s", dollars(s.Cost), basis, present.Counted(s.Tokens.Input, "token"))}
	if s.Tokens.Estimated > 0 {
		p[0] += " (" + percent(figure.Ratio(s.Tokens.Estimated, s.Tokens.Input)) + " estimated)"
	}
	p.AddIf(s.CostPer1000 > 0, "%s per 1,000 calls", dollars(s.CostPer1000))
	p.AddIf(s.CostPerMonth > 0, "%s a month", dollars(s.CostPerMonth))
	return p.String()
}

func wasteText(s *summary.Summary) string {
	if s.Waste.Cost == 0 {
		return ""
	}
	return fmt.Sprintf("%s of that (%s), on calls that were cancelled or given up",
		dollars(s.Waste.Cost), percent(s.Waste.Cost/s.Cost))
}

// peakText says nothing of a load whose peak is near its mean, or comes only of chance.
func peakText(s *summary.Summary) string {
	if s.Run.Load.Steady() || !(s.Rate.Peak > 1.05*s.Rate.Asked) {
		return ""
	}
	return fmt.Sprintf("%s in the busiest %s, against a mean of %s",
		perSecond(s.Rate.Peak), present.FormatDuration(s.Worst.Over.Duration()), perSecond(s.Rate.Asked))
}
