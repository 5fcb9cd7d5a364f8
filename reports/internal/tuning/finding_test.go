package tuning

import (
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func inOutages(refused, silent figure.Figure) *Trial {
	return &Trial{Verdict: stats.Yes, Passed: true, Cost: 1, Outages: []Outage{
		{For: 10 * time.Second, During: refused}, {For: 10 * time.Second, During: silent},
	}}
}

func TestGainNamesTheWorstLossInAnOutage(t *testing.T) {
	tuning := Tuning{Today: inOutages(0.21, 0.8), Options: inOutages(0.09, 0.12)}
	if got := tuning.gain(); !strings.HasSuffix(got, "success falls from 80% to 12%.") {
		t.Error(got)
	}
	tuning.Options = inOutages(0.2, 0.9)
	if got := tuning.gain(); got != "The change costs the same." {
		t.Error(got)
	}
}

func TestSettingsThatChangeNothingHaveNoCode(t *testing.T) {
	tuning := Tuning{Today: &Trial{}, Options: &Trial{Code: "same"}, Wrapper: &Trial{Code: "wrapper"}}
	if got := tuning.listings(); len(got) != 1 || got[0].Text != "wrapper" {
		t.Errorf("got %+v", got)
	}
}

func TestAnAssumedClientIsAWarning(t *testing.T) {
	tuning := Tuning{Today: &Trial{}, Baseline: &reports.Summary{}, AssumedClient: true}
	if got := tuning.warnings(); len(got) != 1 || !strings.Contains(got[0], "the AI SDK are assumed") {
		t.Errorf("got %q", got)
	}
	hedged := tuning.Library().Defaults()
	hedged.Hedge = time.Second
	if code := tuning.Library().Code(hedged); strings.Contains(code, "import") || !strings.Contains(code, "export") {
		t.Errorf("its wrapper is for some library:\n%s", code)
	}
}

func TestRoomToSpareIsTheReasonWhereNothingIsSaved(t *testing.T) {
	tight := []summary.GateResult{{Metric: "calls.p95", Passed: true, Verdict: stats.CannotTell}}
	for cost, want := range map[figure.Figure]string{1.1: "calls.p95", 0.5: "cost.per_1000_calls"} {
		tuning := Tuning{Today: &Trial{Passed: true, Gates: tight, Cost: 1}, Options: &Trial{Verdict: stats.Yes, Cost: cost}}
		if got := tuning.Reason(true); got != want {
			t.Errorf("at a cost of %v, got %s", cost, got)
		}
	}
}
