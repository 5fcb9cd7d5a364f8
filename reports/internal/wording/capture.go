package wording

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func captureSetup(s *summary.Summary) []present.Fact {
	c, by := s.Capture, "state and time"
	if c.Grouped > 0 && c.Grouped == s.Calls.Total {
		by = c.GroupBy
	} else if c.Grouped > 0 {
		by = c.GroupBy + " (" + present.Counted(c.Grouped, "call") + ") or by " + by
	}
	return present.Facts([]present.Fact{
		{Label: "target", Text: targetText(s)},
		{Label: "faults", Text: strings.Join(s.Run.Capture.Faults, "; ")},
		{Label: "load", Text: "the application's own calls, grouped into iterations by " + by},
	})
}

// findWindow names the shortest window that saves nearly as much as any.
func findWindow(s *summary.Summary) string {
	if s.Capture == nil || len(s.Capture.Windows) == 0 || s.Calls.Total < 2 {
		return ""
	}
	windows := s.Capture.Windows
	longest := windows[len(windows)-1]
	if longest.Saved == 0 {
		return fmt.Sprintf("No batch window up to %s would have saved a request.", windowName(longest))
	}
	w := windows[slices.IndexFunc(windows, func(w summary.Window) bool { return 10*w.Saved >= 9*longest.Saved })]
	return fmt.Sprintf("A batch window of %s would have saved %s of %s.", windowName(w), count(w.Saved),
		present.Counted(w.Saved+w.Requests, "request"))
}

func windowName(w summary.Window) string { return present.Count.Format(w.Length) + " ms" }

func windowsTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.NodesTopic, "Batch windows", "batch window", ">requests", ">saved", ">share")
	if s.Capture == nil || !slices.ContainsFunc(s.Capture.Windows, func(w summary.Window) bool { return w.Saved > 0 }) {
		return t
	}
	for _, w := range s.Capture.Windows {
		t.Add(windowName(w), count(w.Requests), count(w.Saved),
			percent(figure.Ratio(w.Saved, w.Saved+w.Requests)))
	}
	return t
}

// setsTable stands for the table of nodes: a capture's are its sets of questions.
func setsTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.NodesTopic, "Sets of questions",
		"questions", ">calls", ">failed", ">p50", ">p95", ">cost")
	sets := slices.Clone(s.Nodes)
	slices.SortStableFunc(sets, func(a, b summary.Node) int { return int(b.Calls - a.Calls) })
	for _, n := range sets {
		t.Add(present.Clip(n.Path, 50), count(n.Calls), count(n.Failed),
			orBlank(present.Milliseconds, n.Latency.P50), orBlank(present.Milliseconds, n.Latency.P95),
			orBlank(present.Dollars, n.Cost))
	}
	return t
}

func noteCapture(s *summary.Summary, list *present.Sentences) {
	c := s.Capture
	if c == nil {
		return
	}
	if c.Several > 0 {
		list.Add("%s asked several questions. A request that the application had already merged stays one call, "+
			"and its wait before it was sent is not seen.", present.Counted(c.Several, "call"))
	}
	if c.Grouped == 0 && s.Calls.Total > 1 {
		list.Add("No call had the header %s, so calls about different states count as separate iterations. "+
			"Send it, or name another with %s.", c.GroupBy, setting.GroupBy)
	}
	if c.Other > 0 {
		list.Add("Passed on, but not counted as calls: %s with another method or path.",
			present.Counted(c.Other, "request"))
	}
}

func warnOfCapture(s *summary.Summary, list *present.Sentences) {
	c := s.Capture
	if c == nil {
		return
	}
	if len(s.Models) > 1 {
		list.Add("%d model versions answered the application, so the figures mix them: %s.",
			len(s.Models), tally(fold.CommonestFirst(s.Models), 4))
	}
	if c.Missed > 0 {
		list.Add("%s came faster than probe could record. They were passed on, but are in no figure.",
			present.Counted(c.Missed, "attempt"))
	}
	if c.Unreadable > 0 {
		list.Add("The request of %s could not be read. Such calls were passed on and timed, but cannot be replayed.",
			present.Counted(c.Unreadable, "call"))
	}
}
