package html_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// endedCalls is a second account of a run, beside the fold's.
type endedCalls struct {
	slowest record.Call // of those that are ok
	failed  []int64
}

func (all *endedCalls) Add(e record.Event) {
	c := e.Call
	switch {
	case c == nil:
	case c.Outcome == record.Failed:
		all.failed = append(all.failed, c.ID)
	case c.End-c.Due > all.slowest.End-all.slowest.Due:
		all.slowest = *c
	}
}

func simulate(t *testing.T, c harness.Config) *reports.Summary {
	t.Helper()
	c.Simulate, c.Seed = true, 1
	result, err := harness.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return result.Summary
}

func TestTheSlowestCallOfABurstIsMarkedWithItsStory(t *testing.T) {
	var calls endedCalls
	page := render(t, simulate(t, harness.Config{Sink: &calls}))
	c := calls.slowest
	if c.Attempts != 3 {
		t.Fatalf("the slowest call made %d attempts", c.Attempts)
	}
	story := fmt.Sprintf(`<tr><td>#%d</td><td[^>]*>slowest ok</td><td[^>]*>%.2f s</td><td[^>]*>`+
		`503 after [^→]+→ waited 2.00 s → 503 after [^→]+→ waited 4.00 s → answered in `, c.ID, (c.End - c.Due).Seconds())
	if !regexp.MustCompile(story).Match(page) {
		t.Errorf("the page lacks %s", story)
	}
	wantAll(t, page, ">slowest ok call, ", fmt.Sprintf("<title>#%d, due at 0:00, ok after ", c.ID))
}

func TestRareFailuresAreInTheTimelineOfALongRun(t *testing.T) {
	var calls endedCalls
	page := render(t, simulate(t, harness.Config{Sink: &calls, Load: harness.Load{Rate: 50, Duration: 10 * time.Minute},
		Mock: mockgateway.Options{Profile: "direct", FailRate: new(0.08)}}))
	if len(calls.failed) < 10 {
		t.Fatalf("only %d calls failed", len(calls.failed))
	}
	for _, id := range append(calls.failed, calls.slowest.ID) {
		wantAll(t, page, fmt.Sprintf(">#%d</text>", id), fmt.Sprintf("<td>#%d</td>", id))
	}
}

func TestACommonFailureDoesNotHideARareOne(t *testing.T) {
	s := simulate(t, harness.Config{Load: harness.Load{Rate: 20, Duration: time.Minute}, Mock: mockgateway.Options{
		Profile: "direct", Faults: []string{"outage: {for: 40s}", "outage: {from: 55s, for: 50ms, status: 400}"}}})
	wantAll(t, render(t, s), ">400 after ", "These are 20 of the ")
}

func TestTheTreeShowsTheNodeThatFailed(t *testing.T) {
	s := simulate(t, harness.Config{Scenario: scenarios.Options{Scenario: "support"},
		Load: harness.Load{Rate: 2, Duration: 10 * time.Minute}, Mock: mockgateway.Options{Profile: "outage"}})
	page := render(t, s)
	wantAll(t, page, ">failed at support.route</text>", `data-name="first at">support.route<`,
		fmt.Sprintf(">%.1f%%</text>", 100*float64(s.Iterations.Failed)/1200))
}

func TestHoversHoldOnlyText(t *testing.T) {
	s := burst.Summary()
	s.Timeline.Failed[0].Cause = "</title>" + markup + "#1C2430\x1b"
	if page := string(render(t, s)); strings.Contains(page, "<script") ||
		!strings.Contains(page, "failed: &lt;/title&gt;&lt;script&gt;&amp;&#34;&#39;#1C2430 </title>") {
		t.Error("a cause did not stay as it was written")
	}
}
