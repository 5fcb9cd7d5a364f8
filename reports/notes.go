package reports

import (
	"fmt"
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

func (s *Summary) noteQuality(list *sentences) {
	var repeated *Quality
	var shifted []string
	var off []*Quality
	questions := s.Questions()
	for _, q := range questions {
		if q.Verdict.Off() {
			off = append(off, q)
		}
		if repeated == nil && q.Cases < q.Scored {
			repeated = q
		}
		if q.RetriesShift {
			shifted = append(shifted, fmt.Sprintf("%s (%s against %s)", q.name(), Share.Format(q.FirstTry.Value), Share.Format(q.Retried.Value)))
		}
	}
	if len(off) == 1 && off[0].ECE < 1.5*off[0].ECELimit {
		list.add("The verdict on %s is close: a calibrated model gets such a verdict on 1 question in 20.", off[0].name())
	}
	if repeated != nil {
		list.add("Repeats are no new evidence: the intervals and floor of %s count its %s, not its %s.",
			repeated.name(), Counted(repeated.Cases, "distinct case"), Counted(repeated.Scored, "answer"))
	}
	if len(shifted) > 0 {
		list.add("Accuracy differs between first-try and retried calls on %s.", firstFew(shifted, 3))
	}
}
