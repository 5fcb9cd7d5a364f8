package reports

import "fmt"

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
	if !s.Flows() || it.Total == 0 {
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
	text := FormatCount(a.Total) + " for " + Counted(r.Total, "request")
	if r.MaxBatch > 1 {
		text += " of " + Ratio.Format(r.MeanBatch) + " calls"
	}
	if a.PerRequest > 1 {
		text += " (" + Ratio.Format(a.PerRequest) + " per request)"
	}
	return text + ": " + tally(commonestFirst(a.ByStatus), 6)
}

func (s *Summary) wallText() string {
	wall, rate := Milliseconds.Format(s.Wall), PerSecond.Format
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
	mean Figure
}

func (p Parts) list() (list []part, total Figure) {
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
	p.add(a.Warm.Count > 0, "%s warm at a median of %s", Counted(a.Warm.Count, "attempt"), ms(a.Warm.P50))
	p.add(a.Warm.Count > 0, "%s cold at %s", FormatCount(a.Cold.Count), ms(a.Cold.P50))
	p.add(a.Warm.Count == 0, "%s cold at a median of %s", Counted(a.Cold.Count, "attempt"), ms(a.Cold.P50))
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
	p := phrases{fmt.Sprintf("%s at list price for %s", Dollars.Format(s.Cost), Counted(s.Tokens.Input, "token"))}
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
