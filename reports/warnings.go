package reports

import (
	"fmt"
	"strings"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// Lateness distorts a percentile when it is at least this long, and this share of it.
const (
	lateMillis = 1
	lateShare  = 0.05
)

// lateAt finds a percentile of latency that the generator's lateness distorts.
func (s *Summary) lateAt() (name string, late, latency Figure) {
	calls := s.Calls.Latency
	if calls.Count == 0 {
		return "", 0, 0
	}
	distorts := func(late, latency Figure) bool { return late >= lateMillis && late >= lateShare*latency }
	switch own := s.Generator.Late; {
	case distorts(own.P50, calls.P50):
		return "median", own.P50, calls.P50
	case distorts(own.P99, calls.P99):
		return "p99", own.P99, calls.P99
	}
	return "", 0, 0
}

func (s *Summary) ranLate() bool {
	name, _, _ := s.lateAt()
	return name != ""
}

func (f *Fold) warnings(s *Summary, given []string) []string {
	list := sentences{}
	s.warnOfGenerator(&list)
	f.warnOfStop(s, &list)
	for _, warning := range given {
		list.add("%s", warning)
	}
	if n := s.Iterations.Dropped; n > 0 {
		list.add("%s of %s iterations were dropped unsent, because the cap on unfinished ones was hit%s.",
			FormatCount(n), FormatCount(s.Iterations.Total), s.rateShortfall())
	}
	if f.end != nil && f.end.Held > 0 {
		list.add("The spend cap held back %s, and that wait is in their latency: an attempt needs room under the cap for the most that it could bill. Raise --max-cost.",
			Counted(f.end.Held, "request"))
	}
	if n := s.Attempts.ByStatus[string(jev.Stale)]; n >= 3 && n > s.Attempts.Total/50 {
		list.add("%s of %s attempts met a connection that the target seemed to have closed while idle, and were sent again. They do not count as failures.",
			FormatCount(n), FormatCount(s.Attempts.Total))
	}
	if len(s.Models) > 1 {
		list.add("%d model versions answered in this run, so its figures mix them: %s. If that was not meant, pin one with --model.", len(s.Models), tally(commonestFirst(s.Models), 4))
	}
	if fresh, again, cached := f.states.cached(); cached {
		list.add("The target seems to cache: a state that it had seen took %s at the median, and a new one %s. Repeats flatter these latencies.",
			Milliseconds.Format(again), Milliseconds.Format(fresh))
	}
	if s.Calls.Total > f.calls.Total || s.Iterations.Total > f.iterations.Total || s.Calls.OK > 0 && f.counts.Attempts == 0 {
		list.add("More work ends in the record than starts in it: lines are missing or repeated.")
	}
	if n := f.questions.misfits; n > 0 {
		list.add("Not scored, because they do not fit the questions that the record lists: %s.", Counted(n, "answer"))
	}
	return list
}

func (s *Summary) warnOfGenerator(list *sentences) {
	if n := s.Attempts.ByStatus[string(jev.Exhausted)]; n > 0 {
		list.add("This machine ran out of file descriptors or ports for %s. That is the generator's limit, not the target's: "+
			"raise it (ulimit -n), or lower the load with -c or --max-in-flight.", Counted(n, "attempt"))
	}
	name, late, latency := s.lateAt()
	if name == "" {
		return
	}
	advice := "Lower the load, or free some CPU."
	switch asked, held := s.Rate.Asked, s.Rate.Achieved; {
	case s.Run.Load.Shape == record.Burst:
		advice = "It takes that long to send so many at once; --rate or -c spreads them."
	case held < 0.95*asked && s.Stop != CutShort:
		advice = fmt.Sprintf("It held %s of the %s asked. Lower the rate, or split it with --shard.", PerSecond.Format(held), PerSecond.Format(asked))
	case held.Known():
		advice = fmt.Sprintf("It held %s on average, but with stalls. Lower the rate, or free some CPU.", PerSecond.Format(held))
	}
	list.add("The generator ran late, which inflates these latencies: by %s at the %s, where a call took %s. %s",
		Milliseconds.Format(late), name, Milliseconds.Format(latency), advice)
}

func (s *Summary) rateShortfall() string {
	if !s.Rate.Asked.Known() || !s.Rate.Achieved.Known() {
		return ""
	}
	return fmt.Sprintf(": %s was asked and %s achieved", PerSecond.Format(s.Rate.Asked), PerSecond.Format(s.Rate.Achieved))
}

func (f *Fold) warnOfStop(s *Summary, list *sentences) {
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
		list.add("%s.", text)
		return
	}
	started := Counted(s.Iterations.Total, "iteration")
	if planned := s.Run.Load.Iterations; planned > s.Iterations.Total+s.Iterations.Warmup && s.Run.Shard.Count <= 1 {
		started = FormatCount(s.Iterations.Total) + " of " + Counted(planned, "iteration")
	}
	text += ". The figures cover the " + started + " that had started"
	if n := s.Iterations.Unfinished; n > 0 {
		text += "; the latencies leave out the " + FormatCount(n) + " unfinished"
	}
	list.add("%s.", text)
}
