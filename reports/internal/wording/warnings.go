package wording

import (
	"fmt"
	"strings"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func warnings(s *summary.Summary, e fold.Evidence, given []string) []string {
	list := present.Sentences{}
	if len(s.Extrapolated) > 0 {
		list.Add("%s", s.Warning())
	}
	imprecise := s.Evidence.Warning(s.Calls.Latency.Distribution, float64(s.Requests.MeanBatch))
	if imprecise != "" && !s.Unfounded {
		list.Add("%s", imprecise)
	}
	warnOfGenerator(s, e, &list)
	warnOfStop(s, &list)
	warnOfCapture(s, &list)
	for _, warning := range given {
		list.Add("%s", warning)
	}
	if s.Iterations.Dropped > 0 {
		var shortfall string
		if s.Rate.Asked.Known() && s.Rate.Achieved.Known() {
			shortfall = fmt.Sprintf(": %s was asked and %s achieved",
				perSecond(s.Rate.Asked), perSecond(s.Rate.Achieved))
		}
		list.Add("%s of %s iterations were dropped unsent, because the cap on unfinished ones was hit%s.",
			count(s.Iterations.Dropped), count(s.Iterations.Total), shortfall)
	}
	if e.Held > 0 {
		list.Add("The spend cap held back %s, and that wait is in their latency: "+
			"an attempt needs room under the cap for the most that it could bill. Raise %s.",
			present.Counted(e.Held, "request"), setting.MaxCost)
	}
	n := s.Attempts.ByStatus[string(gateway.Stale)]
	if n >= 3 && n > s.Attempts.Total/50 {
		list.Add("%s of %s attempts met a connection that the target seemed to have closed while idle, "+
			"and were sent again. They do not count as failures.",
			count(n), count(s.Attempts.Total))
	}
	if len(s.Models) > 1 && s.Capture == nil {
		list.Add("%d model versions answered in this run, so its figures mix them: %s. If that was not meant, "+
			"pin one with %s.",
			len(s.Models), tally(fold.CommonestFirst(s.Models), 4), setting.Model)
	}
	if e.Cache != nil {
		list.Add("The target seems to cache: a state that it had seen took %s at the median, and a new one %s. "+
			"Repeats flatter these latencies.",
			millis(e.Cache.Again), millis(e.Cache.Fresh))
	}
	if e.Unbalanced {
		list.Add("More work ends in the record than starts in it: lines are missing or repeated.")
	}
	if e.Misfits > 0 {
		list.Add("Not scored, because they do not fit the questions that the record lists: %s.",
			present.Counted(e.Misfits, "answer"))
	}
	return list
}

func warnOfStop(s *summary.Summary, list *present.Sentences) {
	var text string
	switch s.Stop {
	case "":
		return
	case record.CutShort:
		text = "The run was cut short: its record has no end"
	case record.Interrupted:
		text = "The run was interrupted"
	default:
		text = fmt.Sprintf("The run stopped early (%s)", s.Stop)
		if s.StopMessage != "" {
			text += ": " + strings.TrimSuffix(s.StopMessage, ".")
		}
	}
	if s.Iterations.Total == 0 {
		list.Add("%s.", text)
		return
	}
	started := present.Counted(s.Iterations.Total, "iteration")
	planned := s.Run.Load.Iterations
	if planned > s.Iterations.Total+s.Iterations.Warmup && s.Run.Shard.Count <= 1 {
		started = count(s.Iterations.Total) + " of " + present.Counted(planned, "iteration")
	}
	text += ". The figures cover the " + started + " that had started"
	if s.Iterations.Unfinished > 0 {
		text += "; the latencies leave out the " + count(s.Iterations.Unfinished) + " unfinished"
	}
	list.Add("%s.", text)
}

func warnOfGenerator(s *summary.Summary, e fold.Evidence, list *present.Sentences) {
	n := s.Attempts.ByStatus[string(gateway.Exhausted)]
	if n > 0 {
		list.Add("This machine ran out of file descriptors or ports for %s. "+
			"That is the generator's limit, not the target's: raise it (ulimit -n), or lower the load with %s or %s.",
			present.Counted(n, "attempt"), setting.Concurrency, setting.MaxInFlight)
	}
	if e.Late != nil {
		list.Add("The generator ran late, which inflates these latencies: by %s at the %s, where a call took %s. %s",
			millis(e.Late.By), e.Late.Rank, millis(e.Late.Latency), latenessAdvice(s, e))
	}
}

func latenessAdvice(s *summary.Summary, e fold.Evidence) string {
	asked, held := s.Rate.Asked, s.Rate.Achieved
	switch {
	case e.Paused >= e.Late.By/2:
		return fmt.Sprintf("probe itself was paused for %s: stopped, or starved of CPU. Run it again undisturbed.",
			millis(e.Paused))
	case held < 0.95*asked && s.Stop != record.CutShort:
		return fmt.Sprintf("It held %s of the %s asked. Lower the rate, or split it with %s.",
			perSecond(held), perSecond(asked), setting.Shard)
	case e.ReadLate:
		return "Replies waited while probe was busy, with other replies or the scenario's own steps. " +
			"Lower the load, or make the steps cheaper."
	case s.Run.Load.AtOnce():
		return fmt.Sprintf("It takes that long to send so many at once; %s or %s spreads them.",
			setting.Rate, setting.Concurrency)
	case held.Known():
		return fmt.Sprintf("It held %s on average, but with stalls. Lower the rate, or free some CPU.", perSecond(held))
	}
	return "Lower the load, or free some CPU."
}
