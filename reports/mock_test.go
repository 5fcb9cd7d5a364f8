package reports_test

import (
	"testing"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/scenarios"
)

// onTheMock scores so many distinct cases, answered with 70% accuracy at a temperature.
func onTheMock(t *testing.T, seed, cases int, temperature float64) []*summary.Quality {
	t.Helper()
	if testing.Short() && cases > 1000 {
		t.Skip("simulates up to a million calls")
	}
	return simulated(t, harness.Config{
		Seed: uint64(seed), Load: harness.Load{Iterations: int64(cases), Concurrency: 8},
		Mock: mockgateway.Options{Profile: "direct", FailRate: new(0.0), Accuracy: new(0.7), Temperature: &temperature},
	}).Questions()
}

func TestThousandsOfCasesSettleACalibratedMock(t *testing.T) {
	calibrated := 0
	for seed := range 10 {
		s := simulated(t, harness.Config{
			Seed: uint64(seed), Scenario: scenarios.Options{Scenario: "triage"},
			Load: harness.Load{Iterations: 3000, Concurrency: 8},
		})
		for _, q := range s.Questions() {
			result := gates(t, s, "quality."+q.Key+".ece_excess<=0")[0].Judge(s)
			equal(t, "the gate is settled", result.Settled, true)
			equal(t, "it agrees with the verdict", result.Passed, q.Verdict == stats.Calibrated)
			if result.Passed {
				calibrated++
			}
		}
	}
	if calibrated < 25 { // with 5% of false alarms, that has a chance of 0.3%
		t.Errorf("%d of 30 verdicts are calibrated", calibrated)
	}
}

func TestTwelveCasesAreTooFew(t *testing.T) {
	for seed := range 40 {
		equal(t, "verdict", onTheMock(t, seed, 12, 2)[0].Verdict, stats.TooFew)
	}
}

func TestAQuestionAskedTwiceIsOneCase(t *testing.T) {
	even, _ := jev.NewQuestion(jev.Boolean, "Is the number even?")
	ask := &scenarios.Ask{Questions: jev.Questions{{ID: "even", Question: even}}}
	s := simulated(t, harness.Config{
		Scenario: scenarios.Options{Root: &scenarios.Parallel{Branches: []scenarios.Branch{{Name: "a", Node: ask}, {Name: "b", Node: ask}}}},
		Load:     harness.Load{Iterations: 40}, Mock: mockgateway.Options{FailRate: new(0.0)},
	})
	equal(t, "answers and cases", [2]int64{s.Quality["even"].Answered, s.Quality["even"].Cases}, [2]int64{80, 40})
}

func TestAnOverconfidentMockIsFoundOut(t *testing.T) {
	for seed := range 20 {
		q := onTheMock(t, seed, 5000, 2)[0]
		equal(t, "verdict", q.Verdict, stats.Overconfident)
		near(t, "temperature", q.Temperature, 2, 0.2)
	}
}
