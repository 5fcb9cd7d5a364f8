package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// storySteps is the most steps of a story: five attempts, and a wait before each.
const storySteps = 10

func took(d time.Duration) string { return millis(figure.Millis(d)) }

func tailTable(s *summary.Summary) present.Table {
	t := present.NewTable(present.TailTopic, "What happened to each", "call", "result", ">took", ">due at", "node",
		"case", "attempts and waits")
	for i, r := range s.Timeline.Tail() {
		ending, due, node := result(r), "", ""
		if i == 0 && r.Outcome == record.OK {
			ending = "slowest ok"
		}
		if !s.Run.Load.AtOnce() {
			due = present.FormatClock(r.Due.Truncate(time.Second))
		}
		if len(s.Nodes) > 1 {
			node = nodeAt(s, r.Node)
		}
		t.Add(CallName(r), ending, took(r.End-r.Due), due, node, present.Clip(r.Case, 60), story(r))
	}
	shown := int64(len(s.Timeline.Failed))
	if shown < s.Calls.Failed {
		t.Note = fmt.Sprintf("These are %d of the %s failed calls: the slowest of each cause.",
			shown, count(s.Calls.Failed))
	}
	return t.WithoutBlanks()
}

// CallName gives the id that a call has in the record.
func CallName(r summary.Row) string { return "#" + strconv.FormatInt(r.Call, 10) }

// CallLine tells all that happened to a call.
func CallLine(r summary.Row) string {
	return fmt.Sprintf("%s, due at %s, %s after %s: %s",
		CallName(r), present.FormatClock(r.Due), result(r), took(r.End-r.Due), story(r))
}

func result(r summary.Row) string { return cmp.Or(string(r.Outcome), "unfinished") }

// story is a call's attempts and waits, in order.
func story(r summary.Row) string {
	var steps []string
	var lastCause string
	for _, span := range r.Segments {
		length := took(span.End - span.Start)
		switch span.Kind {
		case summary.Waiting:
			if span.End-span.Start > (r.End-r.Due)/100 {
				steps = append(steps, fmt.Sprintf(firstWait(r.Parts), length))
			}
		case summary.BackingOff:
			steps = append(steps, "waited "+length)
		case summary.Answered:
			steps = append(steps, "answered in "+length)
		case summary.FailedAttempt:
			steps = append(steps, span.Cause+" after "+length)
		case summary.Unresolved:
			steps = append(steps, "no reply in "+length)
		}
		lastCause = span.Cause
	}
	if len(steps) > storySteps {
		steps = slices.Replace(steps, 3, len(steps)-2, "and so on, for "+present.Counted(r.Attempts, "attempt"))
	}
	if r.Outcome == record.Failed && r.Cause != lastCause {
		steps = append(steps, "failed: "+r.Cause)
	}
	return strings.Join(steps, " → ")
}

// firstWait is a format that names what held a call back the longest.
func firstWait(p record.Parts) string {
	switch max(p.BatchWait, p.LimitWait, p.Late) {
	case p.LimitWait:
		return "queued %s in the client"
	case p.BatchWait:
		return "waited %s for its batch"
	}
	return "probe sent it %s late"
}
