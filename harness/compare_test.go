package harness_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/scenarios"
)

func simulated(scenario string, iterations int64) harness.Config {
	return harness.Config{Simulate: true, Seed: 1, Scenario: scenarios.Options{Scenario: scenario}, Load: harness.Load{Iterations: iterations}}
}

func compared(t testing.TB, c harness.CompareConfig) *harness.CompareResult {
	t.Helper()
	result, err := harness.Compare(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func pair(a, b harness.Config) []harness.Variant { return []harness.Variant{{Config: a}, {Config: b}} }

func studyJSON(t *testing.T, s present.Study) string {
	t.Helper()
	var out strings.Builder
	if err := present.WriteJSON(&out, s); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func scratchFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// queued is a burst behind a limit of 8, with retries, so that its calls are far from independent.
// Its question has no label, which spares each round the calibration.
func queued(t testing.TB, slowness float64) harness.Config {
	c := simulated(scratchFile(t, "one.yaml", "retry: jevchain\nroot: {kind: ask, questions: {q: {type: boolean, instructions: Is it late?}}}\n"), 50)
	c.Mock.Profile = scratchFile(t, "profile.yaml", fmt.Sprintf("latency: {median: %vms, sigma: 0.3}\nfaults: [{errors: {rate: 5%%}}]\n", 200*slowness))
	c.Client.Backoff = new(time.Duration(250e6 * slowness))
	return c
}

// verdicts counts the verdicts on b over seeded comparisons, in which a and b each have luck of their own.
func verdicts(t testing.TB, a, b harness.Config, comparisons uint64) map[compare.Judgement]int {
	counts := map[compare.Judgement]int{}
	for seed := range comparisons {
		a.Seed, b.Seed = 2*seed, 2*seed+1
		counts[compared(t, harness.CompareConfig{Variants: pair(a, b)}).Variants[1].Verdict]++
	}
	t.Log(counts)
	return counts
}

func TestIdenticalVariantsRarelyDiffer(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	if counts := verdicts(t, queued(t, 1), queued(t, 1), 200); counts[compare.Better]+counts[compare.Worse] > 10 {
		t.Error("too many false verdicts")
	}
}

func TestTrueDifferenceIsFound(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	if counts := verdicts(t, queued(t, 1), queued(t, 1.2), 50); counts[compare.Worse] < 45 || counts[compare.Better] > 0 {
		t.Error("a variant that is 20% slower was missed too often")
	}
}

func TestMeanBatchAgreesWithTheClosedForm(t *testing.T) {
	base := simulated("parity", 1000)
	base.Scenario.States, base.Load.Rate, base.Load.Arrivals = 1, 200, shape.Poisson
	base.Client.MaxQuestions, base.Mock = 1000, steady(50*time.Millisecond)
	windows := []time.Duration{5 * time.Millisecond, 20 * time.Millisecond, 50 * time.Millisecond}
	result := compared(t, harness.CompareConfig{Variants: harness.Windows(base, windows...), Rounds: 4})
	for i, window := range windows {
		got, want := float64(result.Variants[i+1].Change("requests.mean_batch").Value), 1+200*window.Seconds()
		if t.Log(window, got, want); math.Abs(got/want-1) > 0.04 {
			t.Errorf("window %v: a mean batch of %v, want %v", window, got, want)
		}
	}
}

func TestTribunalWantsWindowZero(t *testing.T) {
	base := simulated("tribunal", 10)
	base.Client.MaxInFlight, base.Mock = new(0), steady(100*time.Millisecond)
	result := compared(t, harness.CompareConfig{Variants: harness.Windows(base, 20*time.Millisecond, 0, 2*time.Millisecond), Rounds: 3})
	for i, want := range []struct {
		verdict  compare.Judgement
		requests int64
		p50      figure.Figure
	}{{compare.Baseline, 90, 100}, {compare.Worse, 30, 120}, {compare.Inconclusive, 30, 100}, {compare.Inconclusive, 30, 102}} {
		v := result.Variants[i]
		if addsUp(t, v.Summary); v.Verdict != want.verdict || v.Summary.Requests.Total != want.requests || v.Summary.Iterations.Latency.P50 != want.p50 {
			t.Errorf("%s is %s with %d requests and p50 %v, want %+v", v.Name, v.Verdict, v.Summary.Requests.Total, v.Summary.Iterations.Latency.P50, want)
		}
	}
	if *result.Recommended != "batch-window=0" || !result.Confirmation.Held || !strings.Contains(result.Finding, "67% fewer requests") {
		t.Error(result.Finding)
	}
}

func TestAdvice(t *testing.T) {
	longSimulation(t)
	config := func(change func(*harness.Config)) harness.Config {
		c := simulated("parity", 100)
		c.Mock, c.Client.Retry = steady(100*time.Millisecond), "none"
		change(&c)
		return c
	}
	same := config(func(*harness.Config) {})
	faster := config(func(c *harness.Config) { c.Mock = steady(50 * time.Millisecond) })
	lossy := func(share float64) harness.Config {
		return config(func(c *harness.Config) { c.Mock.Latency, c.Mock.FailRate = new(50*time.Millisecond), &share })
	}
	// Both make three attempts, so the same calls fail, and in some rounds they are over 5%.
	retrying := func(preset string) harness.Config {
		return config(func(c *harness.Config) { c.Mock.FailRate, c.Client.Retry = new(0.34), preset })
	}
	require := func(gate string, variants []harness.Variant) []harness.Variant {
		for i := range variants {
			variants[i].Config.Require = []string{gate}
		}
		return variants
	}
	for name, c := range map[string]struct {
		variants []harness.Variant
		verdict  compare.Judgement
		finding  string
		err      error
	}{
		"same":            {pair(same, same), compare.Equivalent, "Nothing differs", nil},
		"faster":          {pair(same, faster), compare.Better, "Use variant 2. Compared with variant 1, it has 50% lower p50 (100 ms to 50.0 ms)", nil},
		"slower":          {pair(faster, same), compare.Worse, "Keep variant 1. variant 2 has 100% higher p50", nil},
		"fast but lossy":  {pair(same, lossy(0.03)), compare.Worse, "points lower success", nil},
		"mostly failing":  {pair(same, lossy(0.8)), compare.Worse, "points lower success", nil},
		"from failing":    {pair(lossy(0.8), same), compare.Better, "Use variant 2", nil},
		"same failures":   {pair(retrying("ai-sdk"), retrying("typesafe-sdk")), compare.Better, "lower p95", nil},
		"one meets":       {require("calls.p50>80ms", pair(faster, same)), compare.Worse, "Use variant 2. It meets the requirements, and variant 1 does not", nil},
		"better misses":   {require("calls.p50>80ms", pair(same, faster)), compare.Better, "Keep variant 1. variant 2 is better, but it misses a requirement", nil},
		"none meets":      {require("calls.p50<1ms", pair(same, faster)), compare.Better, "No variant meets", harness.ErrUnmet},
		"totals by round": {require("requests.total<=100", pair(same, faster)), compare.Better, "Use variant 2", nil},
		"all failing":     {pair(lossy(1), lossy(1)), compare.Inconclusive, "No call succeeded", harness.ErrNoSuccess},
		"parity":          {harness.Windows(same, 0, 20*time.Millisecond), compare.Inconclusive, "Batching saves nothing here, because no two calls share a state", nil},
	} {
		result, err := harness.Compare(t.Context(), harness.CompareConfig{Variants: c.variants})
		if !errors.Is(err, c.err) || result.Variants[1].Verdict != c.verdict || !strings.Contains(result.Finding, c.finding) {
			t.Errorf("%s: %s, %q, %v", name, result.Variants[1].Verdict, result.Finding, err)
		}
	}
}

func TestPoolingLeavesOutEachRoundsWarmup(t *testing.T) {
	c := simulated("parity", 0)
	c.Load, c.Mock = harness.Load{Rate: 10, Duration: 3 * time.Second, Warmup: time.Second}, steady(100*time.Millisecond)
	c.Mock.Faults = []string{"outage: {for: 500ms}"}
	c.Client.Retry = "none"
	s := compared(t, harness.CompareConfig{Variants: pair(c, c), Rounds: 3}).Variants[1].Summary
	if it := s.Iterations; it.Total != 60 || it.OK != 60 || it.Warmup != 30 || s.Wall != 6000 || s.Rate.Achieved != 10 || s.Attempts.Total != 60 {
		t.Errorf("%d of %d ok, %d of warm-up, %d attempts in %v ms at %v", it.OK, it.Total, it.Warmup, s.Attempts.Total, s.Wall, s.Rate.Achieved)
	}
}

func TestComparisonIsTheSameInParallelInOrderAndFromItsFolder(t *testing.T) {
	base, dir := simulated("stagger", 6), t.TempDir()
	base.Mock.RepeatNoise, base.Mock.FailRate, base.Require = new(0.01), new(0.1), []string{"calls.p50<5s"}
	config := harness.CompareConfig{Variants: harness.Windows(base, 40*time.Millisecond), Rounds: 4, Judging: harness.Judging{Out: dir}}
	live := compared(t, config)
	stored, err := harness.ReportComparison(harness.ReportOptions{}, dir)
	if err != nil {
		t.Fatal(err)
	}
	config.Out, config.Variants[0].Config.Sink = "", sinkFunc(func(record.Event) {})
	if want := studyJSON(t, live); live.Confirmation == nil || studyJSON(t, stored) != want || studyJSON(t, compared(t, config)) != want {
		t.Errorf("the three differ, or nothing was confirmed: %s", live.Finding)
	}
}

// A live round is folded by fewer figures than a stored one.
func TestEveryKindOfLoadGivesTheSameComparisonFromItsFolder(t *testing.T) {
	for name, load := range map[string]harness.Load{
		"warm-up":  {Rate: 20, Duration: 3 * time.Second, Warmup: time.Second},
		"closed":   {Concurrency: 3, Iterations: 30},
		"poisson":  {Rate: 30, Iterations: 40, Arrivals: shape.Poisson},
		"deadline": {Rate: 200, Iterations: 40, Deadline: 400 * time.Millisecond},
	} {
		base, dir := simulated("tribunal", 0), t.TempDir()
		base.Load, base.Mock.FailRate = load, new(0.3)
		live := compared(t, harness.CompareConfig{Variants: harness.Windows(base, 0), Rounds: 3, Judging: harness.Judging{Out: dir}})
		stored, err := harness.ReportComparison(harness.ReportOptions{}, dir)
		if err != nil || studyJSON(t, stored) != studyJSON(t, live) {
			t.Errorf("%s: the two differ, or %v", name, err)
		}
	}
}

func drift(t *testing.T, scenario string, seed uint64, faults ...string) *compare.Drift {
	base := simulated(scenario, 20)
	base.Seed, base.Mock = seed, mockgateway.Options{RepeatNoise: new(0.01), Faults: faults}
	return compared(t, harness.CompareConfig{Variants: harness.Windows(base, 50*time.Millisecond), Rounds: 1}).Variants[1].Drift
}

func TestAdviceCarriesItsCaveats(t *testing.T) {
	longSimulation(t)
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		inFlight int
		faults   []string
		windows  []time.Duration
		want     []string
	}{
		"a burst":      {8, nil, []time.Duration{0, 5 * ms, 20 * ms}, []string{"max-in-flight", "above 20ms"}},
		"room for all": {1000, nil, []time.Duration{0, 50 * ms}, nil},
		"crosstalk":    {8, []string{"crosstalk: {size: 20%}"}, []time.Duration{50 * ms}, []string{"changes the answers"}},
	} {
		base := simulated("stagger", 30)
		base.Client.MaxInFlight, base.Mock.Faults = &c.inFlight, c.faults
		finding := compared(t, harness.CompareConfig{Variants: harness.Windows(base, c.windows...), Rounds: 3}).Finding
		for _, caveat := range []string{"max-in-flight", "above 20ms", "changes the answers"} {
			if strings.Contains(finding, caveat) != slices.Contains(c.want, caveat) {
				t.Errorf("%s: want only the caveats %q: %s", name, c.want, finding)
				break
			}
		}
	}
}

func TestLongerWindowIsSuggestedOnlyIfBatchesCanGrow(t *testing.T) {
	longSimulation(t)
	// Each iteration makes eight calls of one question within 40 ms.
	for name, c := range map[string]struct {
		states, maxQuestions int
		rate                 float64
		longest              time.Duration
		grows                bool
	}{
		"calls after the window":       {0, 64, 2, 20 * time.Millisecond, true},
		"all of a state's calls":       {0, 64, 2, 50 * time.Millisecond, false},
		"three, three and two":         {0, 3, 2, 50 * time.Millisecond, false},
		"a state that comes again":     {1, 64, 2, 50 * time.Millisecond, true},
		"one state, and full requests": {1, 4, 200, 50 * time.Millisecond, false},
	} {
		base := simulated("stagger", 30+int64(c.rate))
		base.Scenario.States, base.Client.MaxQuestions, base.Load.Rate = c.states, c.maxQuestions, c.rate
		result := compared(t, harness.CompareConfig{
			Variants: harness.Windows(base, 0, time.Millisecond, c.longest), Rounds: 3, Judging: harness.Judging{By: []string{"cost.total"}},
		})
		if *result.Recommended != "batch-window="+c.longest.String() || strings.Contains(result.Finding, "may do better") != c.grows {
			t.Errorf("%s: %s", name, result.Finding)
		}
	}
}

func TestDriftIsJudgedAgainstAskingTwice(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	for _, scenario := range []string{"tribunal", "stagger"} {
		alarms, flipped := 0, 0
		for seed := range uint64(8) {
			quiet, disturbed := drift(t, scenario, seed), drift(t, scenario, seed, "crosstalk: {size: 20%}")
			if quiet.Verdict == "changed" {
				alarms++
			}
			// Two normal draws of 0.01 differ by 0.0113 on average.
			if flipped += disturbed.Flipped; quiet.Noise < 0.005 || quiet.Noise > 0.02 || disturbed.Verdict != "changed" {
				t.Errorf("%s, seed %d: %+v without crosstalk, %+v with it", scenario, seed, quiet, disturbed)
			}
		}
		if alarms > 1 || flipped == 0 {
			t.Errorf("%s: %d false alarms, %d flipped decisions", scenario, alarms, flipped)
		}
	}
}

func liveWindows(server *parityServer) []harness.Variant {
	return harness.Windows(harness.Config{
		Scenario: scenarios.Options{Scenario: "parity"}, Target: server.Options,
		Load: harness.Load{Iterations: 4, Concurrency: 1}, Client: client.Options{Retry: "none"},
	}, 0, time.Millisecond)
}

func TestLiveRoundsTakeTurnsOnStatesOfTheirOwn(t *testing.T) {
	var mu sync.Mutex
	asked := map[int]int{}
	server := newParityServer(t, func(_ http.ResponseWriter, _ *http.Request, n int) bool {
		mu.Lock()
		defer mu.Unlock()
		asked[n]++
		return false
	})
	var firsts []string
	compared(t, harness.CompareConfig{Variants: liveWindows(server), Rounds: 3, Progress: func(p harness.StudyProgress) {
		if strings.HasPrefix(p.Now, fmt.Sprintf("round %d ", len(firsts)+1)) {
			_, window, _ := strings.Cut(p.Now, "=")
			firsts = append(firsts, window)
		}
	}})
	if slices.Sort(firsts); !slices.Equal(firsts, []string{"0", "1ms", "off"}) {
		t.Errorf("first in their rounds: %v", firsts)
	}
	mu.Lock()
	defer mu.Unlock()
	for n := range 12 {
		// No answer moved, so the baseline is not asked again.
		if asked[n] != 3 {
			t.Errorf("state %d was asked about %d times, want 3", n, asked[n])
		}
	}
}

func TestStopEndsTheWholeComparisonAndStillReports(t *testing.T) {
	for _, want := range []error{harness.ErrKeyRefused, harness.ErrInterrupted, harness.ErrSpendCap} {
		ctx, interrupt := context.WithCancel(t.Context())
		server := newParityServer(t, func(w http.ResponseWriter, r *http.Request, n int) bool {
			switch {
			case n < 9 || errors.Is(want, harness.ErrSpendCap):
				return false
			case errors.Is(want, harness.ErrKeyRefused):
				w.WriteHeader(http.StatusPaymentRequired)
			default:
				interrupt()
				<-r.Context().Done()
			}
			return true
		})
		variants, dir := liveWindows(server), t.TempDir()
		for i := range variants {
			variants[i].Config.MaxCost = 27.5 * 276 * 0.042e-6
		}
		result, err := harness.Compare(ctx, harness.CompareConfig{Variants: variants, Judging: harness.Judging{Out: dir}})
		if interrupt(); !errors.Is(err, want) {
			t.Fatalf("%v, want %v", err, want)
		}
		// Two rounds are 24 attempts.
		n := server.attempts.Load()
		if errors.Is(want, harness.ErrKeyRefused) {
			n -= 2 // a key that has worked is refused three times
		}
		if n < 26 || n > 27 || result.Complete || result.Rounds != 2 || result.Recommended != nil || result.Dir != dir {
			t.Errorf("%v: %d attempts, %d rounds, %q", want, n, result.Rounds, result.Finding)
		}
		for _, v := range result.Variants {
			if it := v.Summary.Iterations; it.OK != it.Total {
				t.Errorf("%v: the stop counts against %s, with %d of %d ok", want, v.Name, it.OK, it.Total)
			}
		}
		if stored, _ := harness.ReportComparison(harness.ReportOptions{}, dir); studyJSON(t, stored) != studyJSON(t, result) {
			t.Errorf("%v: the folder gives another result", want)
		}
	}
}

func TestDeadTargetGetsOneRound(t *testing.T) {
	server := newParityServer(t, func(w http.ResponseWriter, _ *http.Request, _ int) bool {
		w.WriteHeader(http.StatusServiceUnavailable)
		return true
	})
	if _, err := harness.Compare(t.Context(), harness.CompareConfig{Variants: liveWindows(server)}); !errors.Is(err, harness.ErrNoSuccess) || server.attempts.Load() != 12 {
		t.Errorf("%v after %d attempts", err, server.attempts.Load())
	}
}

func TestSingleRunsGiveOnlyVerdictsThatLuckCannot(t *testing.T) {
	longSimulation(t)
	t.Parallel()
	store := func(c harness.Config, seed uint64) string {
		c.Seed = seed
		dir := t.TempDir()
		file, err := os.Create(filepath.Join(dir, recordfile.FileName))
		if err != nil {
			t.Fatal(err)
		}
		w := recordfile.NewWriter(file, func(error) {})
		c.Sink = w
		if run(t, c); errors.Join(w.Close(), file.Close()) != nil {
			t.Fatal("the record was not written")
		}
		return dir
	}
	verdict := func(a, b string) compare.Judgement {
		result, err := harness.CompareStored(harness.Judging{}, nil, a, b)
		if err != nil {
			t.Fatal(err)
		}
		return result.Variants[1].Verdict
	}
	usual, slow := queued(t, 1), queued(t, 3)
	counts, last := map[compare.Judgement]int{}, store(usual, 0)
	for seed := range uint64(60) {
		next := store(usual, seed+1)
		counts[verdict(last, next)]++
		last = next
	}
	if t.Log(counts); counts[compare.Better]+counts[compare.Worse] > 3 {
		t.Error("too many false verdicts")
	}
	if same, slower := verdict(last, last), verdict(last, store(slow, 99)); same != compare.Equivalent || slower != compare.Worse {
		t.Errorf("the same run is %s, and one three times as slow %s", same, slower)
	}
}

func TestSpeculationIsCostedByTheIteration(t *testing.T) {
	longSimulation(t)
	levels, ahead := simulated("support", 500), simulated("support", 500)
	ahead.Scenario.Speculative = new(true)
	// A rate limit would refuse much of such a burst.
	levels.Mock.RequestLimit, levels.Mock.TokenLimit = new(0.0), new(0.0)
	ahead.Mock = levels.Mock
	a, b := run(t, levels), run(t, ahead)
	result := compared(t, harness.CompareConfig{Variants: pair(levels, ahead), Rounds: 3})
	if got, want := result.Variants[1].Cost().Change.Value, b.Cost/a.Cost-1; got < want-0.02 || got > want+0.02 || !strings.Contains(result.Finding, "lower cost") {
		t.Errorf("the cost changes by %v, but the runs' totals by %v: %s", got, want, result.Finding)
	}
	// Each of the first run's calls asks one question, and the second asks them all too.
	if pairs := result.Variants[1].Drift.Pairs; pairs < 650 {
		t.Errorf("%d answers were paired, of about %d", pairs, a.Calls.OK)
	}
}

func TestEveryRoundSendsTheKeyAndNoFileHoldsIt(t *testing.T) {
	const key = "sk-very-secret-0123456789"
	t.Setenv("TEST_KEY", key)
	server := newParityServer(t, func(_ http.ResponseWriter, r *http.Request, _ int) bool {
		if got := r.Header.Get("Authorization"); got != "Bearer "+key {
			t.Errorf("the server got %q", got)
		}
		return false
	})
	server.KeyEnv = "TEST_KEY"
	variants, dir := liveWindows(server)[:2], t.TempDir()
	for i := range variants {
		url := fmt.Sprintf("%s?key=%s&v=%d", server.Target, key, i)
		variants[i].Config.Target.Target, variants[i].Settings = url, []compare.Setting{{Flag: "target", Value: url}}
	}
	compared(t, harness.CompareConfig{Variants: variants, Rounds: 2, Judging: harness.Judging{Out: dir}})
	wantNowhere(t, dir, key)
}
