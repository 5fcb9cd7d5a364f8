package reports

import (
	"fmt"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

func (f *Fold) warnings(s *Summary, given []string) []string {
	list := present.Sentences{}
	f.warnOfGenerator(s, &list)
	f.warnOfStop(s, &list)
	for _, warning := range given {
		list.Add("%s", warning)
	}
	if n := s.Iterations.Dropped; n > 0 {
		list.Add("%s of %s iterations were dropped unsent, because the cap on unfinished ones was hit%s.",
			present.FormatCount(n), present.FormatCount(s.Iterations.Total), s.rateShortfall())
	}
	if f.end != nil && f.end.Held > 0 {
		list.Add("The spend cap held back %s, and that wait is in their latency: "+
			"an attempt needs room under the cap for the most that it could bill. Raise %s.",
			present.Counted(f.end.Held, "request"), setting.MaxCost)
	}
	if n := s.Attempts.ByStatus[string(jev.Stale)]; n >= 3 && n > s.Attempts.Total/50 {
		list.Add("%s of %s attempts met a connection that the target seemed to have closed while idle, and were sent again. They do not count as failures.",
			present.FormatCount(n), present.FormatCount(s.Attempts.Total))
	}
	if len(s.Models) > 1 {
		list.Add("%d model versions answered in this run, so its figures mix them: %s. If that was not meant, pin one with %s.",
			len(s.Models), tally(commonestFirst(s.Models), 4), setting.Model)
	}
	if fresh, again, cached := f.states.cached(); cached {
		list.Add("The target seems to cache: a state that it had seen took %s at the median, and a new one %s. Repeats flatter these latencies.",
			present.Milliseconds.Format(again), present.Milliseconds.Format(fresh))
	}
	if s.Calls.Total > f.calls.Total || s.Iterations.Total > f.iterations.Total || s.Calls.OK > 0 && f.counts.Attempts == 0 {
		list.Add("More work ends in the record than starts in it: lines are missing or repeated.")
	}
	if n := f.questions.misfits; n > 0 {
		list.Add("Not scored, because they do not fit the questions that the record lists: %s.", present.Counted(n, "answer"))
	}
	return list
}

func (s *Summary) rateShortfall() string {
	if !s.Rate.Asked.Known() || !s.Rate.Achieved.Known() {
		return ""
	}
	return fmt.Sprintf(": %s was asked and %s achieved", present.PerSecond.Format(s.Rate.Asked), present.PerSecond.Format(s.Rate.Achieved))
}

func (f *Fold) warnOfStop(s *Summary, list *present.Sentences) {
	var text string
	switch s.Stop {
	case "":
		return
	case CutShort:
		text = "The run was cut short: its record has no end"
	case record.Interrupted:
		text = "The run was interrupted"
	default:
		text = fmt.Sprintf("The run stopped early (%s)", s.Stop)
		if f.end.Message != "" {
			text += ": " + strings.TrimSuffix(f.end.Message, ".")
		}
	}
	if s.Iterations.Total == 0 {
		list.Add("%s.", text)
		return
	}
	started := present.Counted(s.Iterations.Total, "iteration")
	if planned := s.Run.Load.Iterations; planned > s.Iterations.Total+s.Iterations.Warmup && s.Run.Shard.Count <= 1 {
		started = present.FormatCount(s.Iterations.Total) + " of " + present.Counted(planned, "iteration")
	}
	text += ". The figures cover the " + started + " that had started"
	if n := s.Iterations.Unfinished; n > 0 {
		text += "; the latencies leave out the " + present.FormatCount(n) + " unfinished"
	}
	list.Add("%s.", text)
}
