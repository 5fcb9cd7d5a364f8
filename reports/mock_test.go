package reports_test

import (
	"testing"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/reports"
)

// onTheMock scores so many distinct cases, answered with 70% accuracy at a temperature.
func onTheMock(t *testing.T, seed, cases int, temperature float64) []*reports.Quality {
	t.Helper()
	if testing.Short() && cases > 1000 {
		t.Skip("simulates up to a million calls")
	}
	return simulated(t, harness.Config{
		Seed: uint64(seed), Load: harness.Load{Iterations: int64(cases), Concurrency: 8},
		Mock: mockgateway.Options{Profile: "direct", FailRate: new(0.0), Accuracy: new(0.7), Temperature: &temperature},
	}).Questions()
}

func TestACalibratedMockRaisesFewAlarms(t *testing.T) {
	const runs = 200
	for _, cases := range []int{50, 5000} {
		alarms := 0
		for seed := range runs {
			q := onTheMock(t, seed, cases, 1)[0]
			equal(t, "distinct cases", q.Cases, int64(cases))
			if q.Verdict != reports.Calibrated {
				alarms++
			}
		}
		// Of 200 runs at 5%, more than 18 alarms has a chance of 0.6%.
		if t.Logf("%d alarms in %d runs of %d cases", alarms, runs, cases); alarms > 18 {
			t.Fail()
		}
	}
}

func TestAnOverconfidentMockIsFoundOut(t *testing.T) {
	for seed := range 20 {
		q := onTheMock(t, seed, 5000, 2)[0]
		equal(t, "verdict", q.Verdict, reports.Overconfident)
		near(t, "temperature", q.Temperature, 2, 0.2)
	}
}
