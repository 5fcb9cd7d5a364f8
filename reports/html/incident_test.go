package html_test

import (
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/mockgateway"
)

func TestAnOutageIsNamedAndDrawnCloseUp(t *testing.T) {
	s := simulate(t, harness.Config{Load: harness.Load{Rate: 20, Duration: 20 * time.Minute},
		Mock: mockgateway.Options{Profile: "direct", Faults: []string{"outage: {from: 5m, for: 10s}"}}})
	page := render(t, s)
	openBrowser(t).check(t, page, "There were 503s from 5:00 to 5:10: ", "Each bar is 1 s.", "over 32 s each")
	wantAll(t, page, "<title>5:00 to 5:01: failed attempts 20/s, iterations due 20/s, iterations lost 20/s</title>")
}

func TestAShortSpikeInADayShowsItsPeak(t *testing.T) {
	s := simulate(t, harness.Config{Load: harness.Load{Stages: "13h:0.25,2m:120,10h58m:0.25"},
		Mock: mockgateway.Options{Profile: "direct", FailRate: new(0.0)}})
	wantAll(t, render(t, s), "calls due in the busiest 32 s 120/s",
		"A spike in load from 13:00:00 to 13:02:00: the load rose from 0.25/s to 120/s")
}
