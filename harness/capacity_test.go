package harness_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/testservers"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/scenarios"
)

// limited is a mock that answers in 200 ms, with some faults.
func limited(gate, retry string, faults ...string) harness.Config {
	c := simulated("parity", 0)
	c.Mock, c.Client.Retry, c.Require = steady(200*time.Millisecond), retry, []string{gate}
	c.Mock.Faults = faults
	return c
}

func searched(tb testing.TB, c harness.Config) *harness.CapacityResult {
	tb.Helper()
	result, err := harness.Capacity(tb.Context(), harness.CapacityConfig{Config: c})
	if result == nil {
		tb.Fatal(err)
	}
	if err != nil {
		tb.Fatal(err, result.Finding)
	}
	return result
}

// Each limit is arithmetic: so many requests or tokens in a period, or so many slots for 200 ms each.
func TestCapacityFindsAKnownLimitAndNamesIt(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	const twenty, full = "rate_limit: {requests: 20}", "capacity: {slots: 4, queue: 2}"
	for name, c := range map[string]struct {
		config   harness.Config
		arrivals string
		limit    float64
		cause    capacity.Cause
	}{
		"600 a minute":       {limited("calls.p95<800ms", "ai-sdk", "rate_limit: {requests: 600, per: 1m}"), "", 10, "target's rate limit"},
		"by the day":         {limited("calls.p95<800ms", "ai-sdk", "rate_limit: {requests: 86400, per: 24h}"), "", 1, "target's rate limit"},
		"tokens by the hour": {limited("calls.p95<800ms", "none", "rate_limit: {tokens: 1987200, per: 1h}"), "", 2, "target's token limit"},
		"the tighter of two": {limited("calls.success>=99%", "none", "rate_limit: {requests: 20, tokens: 2760, per: 2s}"), "constant", 5, "target's token limit"},
		"fast 429s":          {limited("calls.p99<300ms", "none", twenty), "", 20, "target's rate limit"},
		"429s under p50":     {limited("calls.p50<300ms", "none", twenty), "", 20, "target's rate limit"},
		"a queue unnoticed":  {limited("calls.success>=99%", "jevchain"), "", 40, "client's in-flight limit"},
		"a slow queue":       {limited("calls.p95<30s", "none", "capacity: {slots: 4, queue: 9999}"), "", 20, "target's speed"},
		"a full target":      {limited("calls.success>=99%", "none", full), "constant", 20, "target's errors"},
		"retries":            {limited("calls.success>=99%", "huncho", full), "constant", 20, "retries feeding on themselves"},
	} {
		c.config.Load.Arrivals = c.arrivals
		result := searched(t, c.config)
		share := float64(result.Rate) / c.limit
		if t.Log(name, result.Rate); share > 1 || share < 0.85 || result.GaveWay != c.cause || result.Bounded {
			t.Errorf("%s: want just under %v, and %s: %s", name, c.limit, c.cause, result.Finding)
		}
		seeds := map[uint64]bool{}
		for _, step := range result.Steps {
			seeds[step.Summary.Seed] = true
		}
		if last := result.Steps[len(result.Steps)-1]; !last.Confirming || last.Rate != float64(result.Rate) || len(seeds) != len(result.Steps) {
			t.Errorf("%s: the rate was not confirmed on fresh seeds", name)
		}
	}
}

func TestConfirmedRateOutlastsItsSteps(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	c := simulated("tribunal", 0)
	c.Seed, c.Require = 2, []string{"calls.p95<800ms"}
	result := searched(t, c)
	if arrivals := result.Steps[0].Summary.Run.Load.Arrivals; arrivals != "poisson" || result.Rate < 34 {
		t.Errorf("with %s arrivals: %s", arrivals, result.Finding)
	}
	if failed := failures(t, c, float64(result.Rate), 20*time.Minute, 4); failed > 0 {
		t.Errorf("%d of 4 runs fail: %s", failed, result.Finding)
	}
}

func TestRareFailuresNearTheRequirementGetLongerStepsAndNotALowerRate(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	c := limited("calls.success>=99%", "none")
	c.Mock.FailRate = new(0.0093)
	result, err := harness.Capacity(t.Context(), harness.CapacityConfig{Config: c, MaxRate: 50})
	if err != nil || result.Rate < 0.85*50 {
		t.Error(err, result.Finding)
	}
}

func TestFindingSaysWhenItsLimitIsOnlyAssumed(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	for profile, assumed := range map[string]bool{"vercel-free": true, "self-hosted": true, measuredLimit(t): false} {
		c := simulated("parity", 0)
		c.Mock.Profile, c.Require = profile, []string{"calls.p90<2s"}
		result := searched(t, c)
		if result.GaveWay == "" || result.Assumed != assumed || strings.Contains(result.Finding, "only assumes") != assumed {
			t.Errorf("%s: %s", profile, result.Finding)
		}
	}
}

func measuredLimit(t *testing.T) string {
	const profile = "measured: [the rate limit is 600 a minute]\nfaults: [rate_limit: {requests: 600, per: 1m}]\n"
	path := filepath.Join(t.TempDir(), "measured.yaml")
	if err := os.WriteFile(path, []byte(profile), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestNoRatePassesOnItsSurvivors(t *testing.T) {
	for seed := range uint64(2) {
		c := limited("calls.p99<300ms", "none")
		c.Seed, c.Mock.FailRate, c.Load.Duration = seed, new(0.1), time.Second
		if result, err := harness.Capacity(t.Context(), harness.CapacityConfig{Config: c}); !errors.Is(err, harness.ErrUnmet) || result.Rate.Known() ||
			!strings.Contains(result.Finding, "of attempts fail even at that load") {
			t.Errorf("%v: %s", err, result.Finding)
		}
	}
}

func TestSearchKeepsToItsBoundAndIsRebuilt(t *testing.T) {
	c := limited("calls.p95<800ms", "ai-sdk-outer")
	c.Out = t.TempDir()
	plan, err := harness.PrepareCapacity(harness.CapacityConfig{Config: c, MaxRate: 1.5})
	if err != nil {
		t.Fatal(err)
	}
	result, err := plan.Run(t.Context())
	if err != nil || result.Rate != 1.5 || !result.Bounded || !strings.Contains(result.Finding, "at least 1.5 ") {
		t.Fatal(err, result.Finding)
	}
	for _, step := range result.Steps {
		// Five rounds of 2 s and 4 s, with 3, 6, 12 and 24 s between them.
		if length := step.Summary.Run.Load.Duration; step.Rate > 1.5 || length < 4*75*time.Second {
			t.Errorf("a step at %v lasted %v", step.Rate, length)
		}
	}
	if stored, err := harness.ReportCapacity(harness.ReportOptions{}, c.Out); err != nil || studyJSON(t, stored) != studyJSON(t, result) {
		t.Errorf("the folder gives another result, or: %v", err)
	}
}

func TestSimulatedSearchIsSmallAndIsRebuiltFromTheStepsThatItHas(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	c := limited("calls.p99<300ms", "none", "rate_limit: {requests: 100}") // some latencies are infinite
	c.Out = t.TempDir()
	result := searched(t, c)
	var size, pages int64
	files, _ := filepath.Glob(filepath.Join(c.Out, "*", "*"))
	for _, file := range files {
		info, err := os.Stat(file)
		if err != nil {
			t.Fatal(err)
		}
		if filepath.Ext(file) == ".html" {
			pages += info.Size()
		} else {
			size += info.Size()
		}
	}
	stored, err := harness.ReportCapacity(harness.ReportOptions{Out: c.Out}, c.Out)
	if err != nil || studyJSON(t, stored) != studyJSON(t, result) || !reflect.DeepEqual(stored.Brief(false), result.Brief(false)) {
		t.Errorf("the folder gives another result, or: %v", err)
	}
	if size > 2e6 || size+pages > 9e6 {
		t.Errorf("its steps take %d bytes, and their pages %d", size, pages)
	}
	// As if it had been killed before its last step.
	if err := os.RemoveAll(filepath.Dir(files[len(files)-1])); err != nil {
		t.Fatal(err)
	}
	stored, err = harness.ReportCapacity(harness.ReportOptions{}, c.Out)
	if !errors.Is(err, harness.ErrUnfinished) || stored.Confirmed || stored.Complete || stored.Rate.Known() {
		t.Errorf("%v: %s", err, stored.Finding)
	}
}

func TestInterruptedSearchEndsAsItsReportDoes(t *testing.T) {
	c := limited("calls.p95<800ms", "none")
	c.Out = t.TempDir()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	result, err := harness.Capacity(ctx, harness.CapacityConfig{Config: c, MaxRate: 5, Progress: func(p harness.StudyProgress) {
		if p.Done > 0 {
			stop()
		}
	}})
	last := result.Brief(false).Tables[0].Rows[1]
	if !errors.Is(err, harness.ErrInterrupted) || last[len(last)-1] != "stopped early (interrupted)" {
		t.Errorf("%v, and the step that was stopped is shown as %q", err, last)
	}
	stored, err := harness.ReportCapacity(harness.ReportOptions{}, c.Out)
	if !errors.Is(err, harness.ErrInterrupted) || studyJSON(t, stored) != studyJSON(t, result) {
		t.Errorf("the folder gives another result, or: %v", err)
	}
}

func TestLiveSearchCoolsDownAndKeepsToOneSpendCap(t *testing.T) {
	seen := make(chan int, 1000)
	server := newParityServer(t, func(_ http.ResponseWriter, _ *http.Request, n int) bool {
		seen <- n
		return false
	})
	c := harness.Config{
		Scenario: scenarios.Options{Scenario: "parity"}, Target: server.Options, Client: quickRetries, Require: []string{"calls.success>=99%"},
		Load: harness.Load{Duration: 600 * time.Millisecond, Rate: 100, Arrivals: "constant"}, MaxCost: 100.5 * 276 * 0.042e-6,
	}
	result, err := harness.Capacity(t.Context(), harness.CapacityConfig{Config: c, MaxRate: 100})
	if n := server.attempts.Load(); !errors.Is(err, harness.ErrSpendCap) || n > 100 || n <= 60 || result.Rate.Known() || result.Complete {
		t.Fatalf("%v after %d attempts: %s", err, n, result.Finding)
	}
	first, second := result.Steps[0].Summary, result.Steps[1].Summary
	if pause := second.Run.Started.Sub(first.Run.Started) - time.Duration(first.Wall)*time.Millisecond; pause < 90*time.Millisecond {
		t.Errorf("the steps were %v apart", pause)
	}
	states := map[int]bool{}
	for range len(seen) {
		if n := <-seen; states[n] {
			t.Errorf("state %d was used twice", n)
		} else {
			states[n] = true
		}
	}
}

func TestLargeStepIsGzippedAndStillRead(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	c := limited("calls.p95<800ms", "none")
	c.Out, c.Load = t.TempDir(), harness.Load{Rate: 2000, Duration: 10 * time.Second}
	result, err := harness.Run(t.Context(), c)
	if err = errors.Join(err, results.GzipIfLarge(c.Out)); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(c.Out, "record.jsonl.gz")
	zipped, _ := os.ReadFile(path)
	if results.Holds(c.Out, "record.jsonl") || len(zipped) == 0 || len(zipped) > 2e6 {
		t.Fatal(len(zipped))
	}
	if stored, err := harness.Report(harness.ReportOptions{}, c.Out); err != nil || asJSON(t, stored.Summary) != asJSON(t, result.Summary) {
		t.Errorf("the folder gives another result, or: %v", err)
	}
	if err := os.WriteFile(path, zipped[:len(zipped)/100], 0o600); err != nil {
		t.Fatal(err)
	}
	if r, err := harness.Report(harness.ReportOptions{}, c.Out); r != nil || !strings.Contains(err.Error(), "record.jsonl.gz") {
		t.Errorf("a part of the record gives %v", err)
	}
}

func TestARequirementThatCannotLastIsRefusedWithOneThatCan(t *testing.T) {
	for require, instead := range map[string]string{
		"calls.failed==0": "calls.success>=99.9%", "iterations.success>=100%": "iterations.success>=99.9%",
		"calls.max<1.5s": "calls.p99<1500ms", "attempts.failure_rate<=0": "attempts.failure_rate<=0.1%",
		"cost.total<1": "cost.per_1000_calls<0.05", "requests.total<9": "requests.per_call<=1",
		"attempts.total<9": "attempts.per_request<=1.1", "wall<1m": "iterations.p95<1s",
	} {
		c := harness.CapacityConfig{Config: harness.Config{Require: []string{"calls.p95<1s", require}}}
		if _, err := harness.PrepareCapacity(c); err == nil || !strings.Contains(err.Error(), "'"+instead+"'") {
			t.Errorf("%s: %v", require, err)
		}
		c.Config.Require[1] = instead
		if _, err := harness.PrepareCapacity(c); err != nil {
			t.Errorf("%s: %v", instead, err)
		}
	}
}

func TestAFigureWithNoIntervalIsJudgedAsMeasured(t *testing.T) {
	c := harness.CapacityConfig{Config: harness.Config{
		Scenario: scenarios.Options{Scenario: "parity"}, Simulate: true, Mock: steady(200 * time.Millisecond),
		Require: []string{"calls.p95<800ms", "requests.per_call<=1", "cost.per_month<300"},
	}}
	s, err := harness.Capacity(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	const month = 30 * 24 * 3600 // seconds
	edge := 300 / (month * float64(s.Steps[0].Summary.CostPer1000) / 1000)
	if rate := float64(s.Rate); !(rate <= edge && rate >= 0.85*edge) {
		t.Errorf("the money lasts for %.1f a second: %s", edge, s.Finding)
	}
	if !strings.Contains(s.Finding, "misses cost.per_month<300") || strings.Contains(s.Finding, "chance") {
		t.Error(s.Finding)
	}
}

func TestAStepMakesUpAnswersOnlyWhereTheyAreRead(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		scenario scenarios.Options
		require  string
		scored   bool
	}{
		"side by side":       {scenarios.Options{Scenario: "stagger", Asks: 2}, "calls.p50<1s", false},
		"a gate on answers":  {scenarios.Options{Scenario: "parity"}, "quality.even.accuracy>=50%", true},
		"one ask to another": {scenarios.Options{Root: &scenarios.Chain{Steps: []scenarios.Node{askEven(t), askEven(t)}}}, "calls.p50<1s", true},
	} {
		config := limited(c.require, "none")
		config.Scenario, config.Target.Target = c.scenario, "mock"
		result, err := harness.Capacity(t.Context(), harness.CapacityConfig{Config: config, MaxRate: 5})
		if result == nil {
			t.Fatal(name, err)
		}
		step := result.Steps[1].Summary
		config.Load, config.Seed = harness.Load{Rate: 5, Duration: step.Run.Load.Duration, Arrivals: "poisson"}, step.Seed
		plain, _ := harness.Run(t.Context(), config)
		if scored := step.Quality["even"].Answered > 0; scored != c.scored || step.Calls.Total != plain.Summary.Calls.Total {
			t.Errorf("%s: %d calls for a plain run's %d, and %+v", name, step.Calls.Total, plain.Summary.Calls.Total, step.Quality)
		}
	}
}

func TestCapacityDoesNotBlameTheClientAloneForATargetThatIsFull(t *testing.T) {
	t.Parallel()
	// Four workers are the limit, and they fill jevchain's 8 slots too.
	c := on("jevchain", loadOf("tribunal", harness.Load{}, client.Options{}))
	c.Require = []string{"calls.p95<1500ms"}
	_, file := surveyed(t, testservers.Workers, 40)
	got := capacityOn(t, c, file)
	if !strings.HasSuffix(string(got.GaveWay), "target's speed") || strings.Contains(got.Finding, "so raise") {
		t.Error(got.Finding)
	}
}
