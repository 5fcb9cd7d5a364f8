package capacity_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/jevprobe/probe/internal/seeded"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/capacity"
)

// step is a run of calls that take 100 ms on the wire, and start so late.
func step(rate float64, late time.Duration) *reports.Summary {
	fold, parts := reports.NewFold(), record.Parts{Late: late, Wire: 100 * time.Millisecond}
	fold.Add(record.Event{Run: &record.Run{Load: record.Load{Shape: record.OpenLoop, Rate: rate, Duration: time.Second}}})
	for id := range int64(10) {
		start, end := record.CallStart{ID: id, Iteration: id}, late+parts.Wire
		fold.Add(record.Event{IterationStart: &record.IterationStart{ID: id}})
		fold.Add(record.Event{CallStart: &start})
		fold.Add(record.Event{Call: &record.Call{CallStart: start, End: end, Outcome: record.OK, Attempts: 1, Parts: parts}})
		fold.Add(record.Event{Iteration: &record.Iteration{ID: id, End: end, Outcome: record.OK}})
	}
	fold.Add(record.Event{End: &record.End{}})
	return fold.Summary()
}

// search runs to the end against a generator that is a second late whenever fails says so.
func search(r capacity.Range, fails func(rate float64, confirming bool) bool) *capacity.Search {
	gate, _ := reports.ParseGate("calls.p50<200ms", nil)
	s := capacity.New(r, 0, []reports.Gate{gate})
	for rate, confirming, more := s.Next(); more; rate, confirming, more = s.Next() {
		if fails(rate, confirming) {
			s.Add(step(rate, time.Second))
		} else {
			s.Add(step(rate, 0))
		}
	}
	s.Conclude()
	return s
}

var wide = capacity.Range{Min: 5.0 / 16, Start: 5, Max: 2000}

func TestSearchEndsJustUnderALimitAndNamesTheGenerator(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.Float64Range(0.4, 1999).Draw(t, "limit")
		s := search(wide, func(rate float64, _ bool) bool { return rate > limit })
		if rate := float64(s.Rate); !(rate <= limit && rate >= limit/1.02) || s.GaveWay != capacity.Generator {
			t.Fatal(s.Finding)
		}
	})
}

func TestRateThatFreshSeedsMissIsLowered(t *testing.T) {
	s := search(wide, func(rate float64, confirming bool) bool { return rate > 100 || confirming && rate > 90 })
	if !(s.Rate <= 90 && s.Rate > 80) {
		t.Error(s.Finding)
	}
}

func TestAnySearchKeepsWithinItsEstimate(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := capacity.Range{Min: 5.0 / 16, Start: 5, Max: rapid.Float64Range(5, 100).Draw(t, "max")}
		s := search(r, func(float64, bool) bool { return rapid.Bool().Draw(t, "fails") })
		var load float64
		for _, rate := range r.Longest() {
			load += rate
		}
		for _, step := range s.Steps {
			if load -= step.Rate; step.Rate > r.Max || load < 0 || len(s.Steps) > len(r.Longest()) {
				t.Fatalf("%d steps, one at %v", len(s.Steps), step.Rate)
			}
		}
	})
}
