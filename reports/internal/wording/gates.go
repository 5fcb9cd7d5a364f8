package wording

import (
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// gatesSentence sums the gates up. It is empty when there are none.
func gatesSentence(s *summary.Summary) string {
	var failed int64
	var unsure []string
	for _, g := range s.Gates {
		if !g.Passed {
			failed++
		}
		if !g.Settled {
			unsure = append(unsure, g.Gate)
		}
	}
	all := present.Counted(len(s.Gates), "requirement")
	var list present.Sentences
	switch {
	case len(s.Gates) == 0:
	case !s.Complete:
		list.Add("Failed %d of %s, because the run did not finish.", failed, all)
		unsure = nil
	case failed > 0:
		list.Add("Failed %d of %s.", failed, all)
	case len(unsure) > 0:
		list.Add("Met %d of %s as measured.", len(s.Gates), all)
	default:
		list.Add("Passed %d of %s.", len(s.Gates), all)
	}
	if len(unsure) > 0 {
		list.Add("This run cannot tell whether %s will hold; the table says what would settle it.",
			present.FirstFew(unsure, 3))
	}
	return strings.Join(list, " ")
}

func gatesTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.GatesTopic, "Requirements", "result", "requirement", ">measured", "95% interval",
		"note")
	for _, g := range s.Gates {
		t.Add(GateResult(g), g.Gate, g.Unit.Format(g.Value), g.Unit.FormatInterval(g.Interval), g.Note)
	}
	if slices.ContainsFunc(s.Gates, func(g summary.GateResult) bool { return !g.Settled }) {
		t.Note = gatesSentence(s)
	}
	return t.WithoutBlanks()
}

// GateResult is FAIL, pass, or pass? for a pass that could be luck.
func GateResult(g summary.GateResult) string {
	switch {
	case !g.Passed:
		return "FAIL"
	case !g.Settled:
		return "pass?"
	}
	return "pass"
}
