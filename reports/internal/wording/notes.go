package wording

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func notes(s *summary.Summary, e fold.Evidence) []string {
	list := present.Sentences{}
	if s.Simulated {
		list.Add("These figures come from a simulation of the mock on a virtual clock, not from Jev.")
	} else if s.MadeUp {
		list.Add("These figures come from the mock, not from Jev.")
	}
	ownStates := s.Capture == nil && s.Run.Scenario.OneCall && !e.Repeats
	if ownStates && s.Calls.Total > 1 && s.Requests.MaxBatch <= 1 {
		list.Add("In this run no two calls shared a state, so batching had nothing to merge.")
	}
	if s.Run.Load.Closed() {
		list.Add("A closed loop waits for the target, so stalls lighten the load. Use %s to see them in full.",
			setting.Rate)
	}
	if s.Iterations.Warmup > 0 {
		list.Add("The warm-up of %s (%s) is left out of every figure but the cost.",
			present.FormatDuration(s.Run.Load.Warmup), present.Counted(s.Iterations.Warmup, "iteration"))
	}
	noteDependence(s, &list, e.Sharing)
	noteQuality(s, &list)
	noteCapture(s, &list)
	for _, note := range s.Run.Scenario.Notes {
		list.Add("%s", asSentence(note))
	}
	return list
}

// noteDependence says why intervals are much wider than the count of calls suggests.
func noteDependence(s *summary.Summary, list *present.Sentences, sharing float64) {
	const notable = 4 // times what shared requests explain, which doubles an interval
	c, latency := s.Calls, s.Calls.Latency.Distribution
	what, effect, n := "success", c.Effect, c.Total
	if latency.Effect(0.95) > effect {
		what, effect, n = "latency", latency.Effect(0.95), latency.Count()
	}
	calls, worth := present.Counted(n, "call"), float64(n)/effect
	switch {
	case effect >= notable*sharing && worth < stats.FewestEpisodes:
		list.Add("The run is too short to bound its %s, which drifted or came in one episode. "+
			"A longer run would show whether it settles.", what)
	case effect >= notable*sharing:
		list.Add("The %s of neighbouring calls moved together, as in a queue or an outage. "+
			"Its interval counts %s as %s.", what, calls, present.Counted(int64(worth), "independent one"))
	case sharing >= 2:
		list.Add("Calls that share a request share its fate, so the intervals count %s as %s.",
			present.Counted(c.Total, "call"),
			present.Counted(int64(math.Round(max(1, float64(c.Total)/sharing))), "independent one"))
	}
}

// asSentence gives a note, which is worded as Go words its errors, a capital and a full stop.
func asSentence(note string) string {
	first, size := utf8.DecodeRuneInString(note)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(note[size:], ".") + "."
}
