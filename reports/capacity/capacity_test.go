package capacity_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/capacity"

	_ "github.com/jevprobe/probe/internal/seeded"
)

// live is the default schedule for a real target.
func live(start, highest float64) capacity.Schedule {
	r := capacity.Range{Min: start / 16, Start: start, Max: highest}
	return capacity.Schedule{Range: r, Length: 30 * time.Second, Rest: 5 * time.Second}
}

func lateIf(fails func(capacity.Trial) bool) *target {
	g := newTarget(1)
	g.late = func(t capacity.Trial) time.Duration {
		if fails(t) {
			return time.Second
		}
		return 0
	}
	return g
}

func TestLimitByTheMinuteIsFoundWithinATenth(t *testing.T) {
	limiters := map[string]func(float64) func(time.Duration) bool{
		"token bucket": tokenBucket, "fixed window": fixedWindow, "sliding window": slidingWindow,
	}
	for name, limiter := range limiters {
		// Under the lowest bounds, no short step can use up the allowance.
		for seed, p := range []capacity.Schedule{live(5, 100), live(10, 50), live(40, 40), live(5, 15), live(5, 11.5), live(7, 30)} {
			g := newTarget(uint64(seed))
			g.admit = limiter(600)
			s := g.search(p, "calls.p95<800ms")
			if !(s.Rate >= 9 && s.Rate <= 10) || s.GaveWay != "target's rate or token limit" || s.Assumed {
				t.Errorf("%s, from %v to %v: %s", name, p.Start, p.Max, s.Finding)
			}
		}
	}
}

func TestLimitThatAnswers503IsFoundToo(t *testing.T) {
	for seed, p := range []capacity.Schedule{live(5, 100), live(40, 40), live(5, 15)} {
		g := newTarget(uint64(seed))
		g.admit, g.status = tokenBucket(600), 503
		if s := g.search(p, "calls.p95<800ms"); !(s.Rate >= 9 && s.Rate <= 10) || !strings.Contains(s.Finding, "through") {
			t.Errorf("from %v to %v: %s", p.Start, p.Max, s.Finding)
		}
	}
}

func TestRefusalsAtAnyLoadAreNoLimit(t *testing.T) {
	for seed := range uint64(10) {
		g := newTarget(seed)
		g.admit, g.status = func(time.Duration) bool { return g.luck.Float64() > 0.03 }, []int{429, 503}[seed%2]
		if s := g.search(live(5, 20), "calls.success>=95%"); !s.Bounded {
			t.Error(s.Finding)
		}
	}
}

func TestSearchEndsJustUnderAnEdgeAndNamesTheGenerator(t *testing.T) {
	for _, edge := range []float64{0.4, 1.3, 4.9, 5, 11, 19} {
		s := lateIf(func(t capacity.Trial) bool { return t.Rate > edge }).search(live(5, 20), "calls.p50<200ms")
		if rate := float64(s.Rate); !(rate <= edge && rate >= 0.9*edge) || s.GaveWay != "generator" {
			t.Errorf("an edge at %v: %s", edge, s.Finding)
		}
	}
}

func TestRateThatLongStepsMissIsLowered(t *testing.T) {
	g := lateIf(func(t capacity.Trial) bool { return t.Rate > 10 || t.Duration > time.Minute && t.Rate > 8.5 })
	if s := g.search(live(5, 20), "calls.p50<200ms"); !(s.Rate <= 8.5 && s.Rate > 0.85*8.5) {
		t.Error(s.Finding)
	}
}

func TestAShareThatStepsAreTooShortForIsNotConfirmed(t *testing.T) {
	s := newTarget(1).search(live(5, 5), "calls.success>=99.99%")
	advises := strings.Contains(s.Finding, "Longer steps may settle it: give duration ")
	if s.Confirmed || s.Rate.Known() || s.Verdict != stats.CannotTell || !advises {
		t.Error(s.Finding)
	}
}

func TestAStartUnderARequiredThroughputRefutesNoRate(t *testing.T) {
	s := newTarget(1).search(live(5, 20), "calls.rate>=10")
	if s.Verdict != stats.CannotTell || !strings.Contains(s.Finding, "begin above it") {
		t.Error(s.Finding)
	}
}

func TestAnySearchKeepsWithinItsEstimate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := live(0.5, rapid.Float64Range(0.5, 3).Draw(t, "max"))
		g := lateIf(func(capacity.Trial) bool { return rapid.Bool().Draw(t, "fails") })
		if rapid.Bool().Draw(t, "limited") {
			g.admit = fixedWindow(rapid.Float64Range(1, 100).Draw(t, "limit"))
		}
		began := g.now
		s := g.search(p, "calls.p50<200ms")
		var iterations float64
		for _, trial := range p.Heaviest() {
			iterations += trial.Rate * trial.Duration.Seconds()
		}
		for _, step := range s.Steps {
			iterations -= step.Rate * step.Summary.Run.Load.Duration.Seconds()
			if step.Rate > p.Max || iterations < 0 || len(s.Steps) > len(p.Heaviest()) {
				t.Fatalf("%d steps, one at %v", len(s.Steps), step.Rate)
			}
		}
		var most time.Duration
		for _, trial := range p.Slowest() {
			most += trial.Rest + trial.Duration
		}
		if g.now-began > most {
			t.Fatalf("it took %v, and was to take at most %v", g.now-began, most)
		}
		if s.Confirmed != s.Rate.Known() || s.Confirmed != strings.HasPrefix(s.Finding, "The capacity is") {
			t.Fatalf("confirmed is %v at %v: %s", s.Confirmed, s.Rate, s.Finding)
		}
	})
}
