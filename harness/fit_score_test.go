package harness_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/testservers"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
)

// A score is BenchmarkSurvey's rows, counted by group of servers and by verdict.
type score struct {
	*testing.B
	mu     sync.Mutex
	counts [2][len(verdictNames)]int // of the tuned and the drawn servers
}

// The verdicts on a row. The first two pass.
const (
	within   = iota
	declared // p50 or p95 is off, but probe said that it could not tell it, and gave bounds that hold
	missed
	unfounded
)

var verdictNames = [...]string{"within", "OFF, AND SAID SO", "MISS", "UNFOUNDED"}

func (sc *score) judge(s subject, r *harness.FitResult, trials []trial) {
	file, lines := profileFile(sc, r), []string{"== " + s.name}
	if testing.Verbose() {
		lines = append(lines, fmt.Sprintf("%+v", s.server), strings.Join(r.Profile.Measured, " "), fmt.Sprint(r.Check))
	}
	add := func(row string, verdict int) {
		sc.mu.Lock()
		defer sc.mu.Unlock()
		group := 0
		if strings.HasPrefix(s.name, "drawn") {
			group = 1
		}
		sc.counts[group][verdict]++
		if verdict > declared {
			sc.Fail()
		}
		lines = append(lines, fmt.Sprintf("%-17s %s  %s", s.name, row, verdictNames[verdict]))
	}
	for _, t := range trials {
		add(t.judge(sc, file))
	}
	if s.capacity > 0 && s.server != (testservers.Server{}) {
		add(s.judgeCapacity(sc, file))
	}
	fmt.Println(strings.Join(lines, "\n"))
}

func (sc *score) report() {
	for i, group := range []string{"tuned to", "drawn"} {
		c := sc.counts[i]
		fmt.Printf("servers %-8s  %d within the target, %d off and said so, %d missed, %d unfounded\n",
			group, c[within], c[declared], c[missed], c[unfounded])
	}
}

// pooled gives the figures of all the calls of some runs.
func pooled(runs []*reports.Summary) (p50, p95, success float64) {
	var times []float64
	var calls int64
	for _, run := range runs {
		calls += run.Calls.Total
		for took, n := range run.Calls.Latency.Distribution.Values() {
			times = append(times, slices.Repeat([]float64{stats.Millis(took)}, int(n))...)
		}
	}
	slices.Sort(times)
	return times[len(times)/2], times[len(times)*95/100], float64(len(times)) / float64(calls)
}

func (t trial) judge(tb testing.TB, file string) (row string, verdict int) {
	var predictions []*reports.Summary
	for _, c := range t.runs {
		predictions = append(predictions, predicted(tb, c, file))
	}
	p50, p95, success := pooled(predictions)
	wantP50, wantP95, wantSuccess := pooled(t.actual)
	row = fmt.Sprintf("%-12s p50 %4.0f ms %+5.1f%%  p95 %5.0f ms %+6.1f%%  success %5.1f%% %+.1f",
		t.name, wantP50, 100*(p50/wantP50-1), wantP95, 100*(p95/wantP95-1), 100*wantSuccess, 100*(success-wantSuccess))
	if slices.ContainsFunc(t.actual, func(s *reports.Summary) bool { return s.Generator.Distorts }) {
		row += " (late)" // the machine was too busy
	}
	warned := 0
	for _, s := range predictions {
		if s.Unfounded {
			return fmt.Sprint(row, " ", s.Extrapolated), unfounded
		}
		if strings.Contains(strings.Join(s.Warnings, " "), "The profile cannot tell") {
			warned++
		}
	}
	imprecise := 2*warned >= len(predictions)
	if imprecise {
		row += " (imprecise)"
	}
	for q, pair := range map[float64][2]float64{0.5: {p50, wantP50}, 0.95: {p95, wantP95}} {
		switch {
		case math.Abs(pair[0]/pair[1]-1) <= 0.1:
		case imprecise && bounded(predictions, q, pair[1]):
			verdict = max(verdict, declared)
		default:
			verdict = missed
		}
	}
	if math.Abs(success-wantSuccess) > 0.02 {
		verdict = missed
	}
	return row, verdict
}

// bounded reports whether a true quantile lies in the bounds that one of the predictions gave it.
func bounded(predictions []*reports.Summary, q, truth float64) bool {
	return slices.ContainsFunc(predictions, func(s *reports.Summary) bool {
		b := s.Evidence.Quantile(s.Calls.Latency.Distribution, q, float64(s.Requests.MeanBatch))
		return b.Low <= truth && truth <= b.High
	})
}

// judgeCapacity makes the same search on the profile and on the server itself, on the virtual clock.
// The search reads rate limits from the named profile, so the server goes by one that has none.
func (s subject) judgeCapacity(tb testing.TB, file string) (row string, verdict int) {
	c := harness.Config{Seed: 3, Require: []string{"calls.p50<1s", "calls.success>=99%"}}
	c.Scenario.Scenario, c.Client.Retry = "parity", "none"
	if s.server.OutageEvery > 0 || s.server.FailShare > 0 {
		c.Client.Retry = "ai-sdk" // or no rate would do
	}
	s.server.Seed++
	search, want := capacityOn(tb, c, file), float64(capacityOn(tb, c.Against(s.server.Virtual), "openrouter").Rate)
	off := float64(search.Rate)/want - 1
	row = fmt.Sprintf("capacity     %.1f/s %+.1f%%", want, 100*off)
	switch {
	case search.Unfounded:
		return fmt.Sprint(row, " ", search.Extrapolated), unfounded
	case math.Abs(off) <= 0.1:
		return row, within
	}
	return row, missed
}
