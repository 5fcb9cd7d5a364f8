package reports

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func (f *Fold) notes(s *Summary) []string {
	list := sentences{}
	if s.Simulated {
		list.add("These figures come from a simulation of the mock on a virtual clock, not from Jev.")
	} else if s.mock() {
		list.add("These figures come from the mock, not from Jev.")
	}
	if s.Run.Scenario.OneCall && !f.states.repeats && s.Calls.Total > 1 && s.Requests.MaxBatch <= 1 {
		list.add("In this run no two calls shared a state, so batching had nothing to merge.")
	}
	if s.Run.Load.Closed() {
		list.add("A closed loop waits for the target, so stalls thin the load. Use --rate to see them in full.")
	}
	if s.Iterations.Warmup > 0 {
		list.add("The warm-up of %s (%s) is left out of every figure but the cost.", FormatDuration(s.Run.Load.Warmup), Counted(s.Iterations.Warmup, "iteration"))
	}
	s.noteQuality(&list)
	for _, note := range s.Run.Scenario.Notes {
		list.add("%s", asSentence(note))
	}
	return list
}

// asSentence gives a note, which is worded as Go words its errors, a capital and a full stop.
func asSentence(note string) string {
	first, size := utf8.DecodeRuneInString(note)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(note[size:], ".") + "."
}

func (s *Summary) mock() bool { return s.Profile != "" || s.Target == "mock" }
