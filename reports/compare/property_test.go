package compare_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/jevprobe/probe/reports/compare"
)

// armsOf measures services. The arms hold no order, so they can be judged in any.
func armsOf(rounds, cases int, services ...service) (arms []*compare.Arm) {
	for i, v := range services {
		arm := compare.NewArm(fmt.Sprint("v", i), nil, rounds)
		v.serve(&arm.Rounds, 0, rounds, cases)
		arms = append(arms, arm)
	}
	return arms
}

func TestRecommendationIgnoresOrderAndIsNeverBeaten(t *testing.T) {
	const rounds, cases, trials = 4, 100, 40
	recommended := 0
	for seed := range uint64(trials) {
		luck := rand.New(rand.NewPCG(seed, 0))
		of := func(values ...float64) float64 { return values[luck.IntN(len(values))] }
		// Costs are far apart, so no tie is a true one.
		services := make([]service, 2+luck.IntN(3))
		for i, rank := range luck.Perm(len(services)) {
			services[i] = service{of(50, 100, 104, 300), of(0.1, 0.1, 0.6), of(0, 0, 0.02, 0.4), of(0.95, 0.95, 0.9, 0.5), 300 << rank, luck.Uint64()}
		}
		arms := armsOf(rounds, cases, services...)
		choices := map[string]bool{}
		for range 2 * len(arms) {
			arms = append(arms[1:], arms[0])
			luck.Shuffle(len(arms)-1, func(i, j int) { arms[i], arms[j] = arms[j], arms[i] })
			c := compare.Judge(compare.Evidence{Arms: arms, Rounds: rounds})
			choice := ""
			if c.Unconfirmed > 0 {
				choice = arms[c.Unconfirmed].Name
			} else if c.Recommended != nil {
				choice = *c.Recommended
			}
			choices[choice] = true
			for _, v := range c.Variants {
				beaten := v.Change("iterations.success").Verdict == compare.Worse || v.Answers["q"].Verdict == compare.Worse
				if beaten && (v.Name == choice || v.Verdict != compare.Worse) {
					t.Errorf("seed %d: %s loses to %s, but is %s and the choice is %q", seed, v.Name, v.Baseline, v.Verdict, choice)
				}
			}
		}
		if len(choices) > 1 {
			t.Errorf("seed %d: the order decides among %v of %+v", seed, choices, services)
		}
		if !choices[""] {
			recommended++
		}
	}
	if t.Log(recommended, "of", trials); recommended < trials/2 {
		t.Error("too few comparisons gave advice")
	}
}

// share is that of the comparisons, each side with its own luck, in which b gets one of the verdicts.
func share(trials uint64, rounds, cases int, a, b service, verdicts ...compare.Judgement) float64 {
	found := 0
	for seed := range trials {
		a.Seed, b.Seed = 2*seed, 2*seed+1
		got := compare.Judge(compare.Evidence{Arms: armsOf(rounds, cases, a, b), Rounds: rounds}).Variants[1].Verdict
		for _, verdict := range verdicts {
			if got == verdict {
				found++
			}
		}
	}
	return float64(found) / float64(trials)
}

var usual = service{Millis: 100, Spread: 0.3, Failures: 0.01, Accuracy: 0.95, Tokens: 300}

func falseVerdicts(trials uint64, rounds, cases int) float64 {
	return share(trials, rounds, cases, usual, usual, compare.Better, compare.Worse, compare.Changed)
}

func TestIdenticalLabelledVariantsRarelyDiffer(t *testing.T) {
	t.Parallel()
	got := falseVerdicts(400, 4, 50)
	if t.Log(got); got > 0.05 {
		t.Error("too many false verdicts")
	}
}

// aFifthWorse is the usual service with each thing that is judged made 20% worse.
func aFifthWorse() map[string]service {
	slower, lossy, wrong := usual, usual, usual
	slower.Millis, lossy.Failures, wrong.Accuracy = 1.2*usual.Millis, 1-0.8*(1-usual.Failures), 0.8*usual.Accuracy
	return map[string]service{"latency": slower, "success": lossy, "accuracy": wrong}
}

func TestAFifthWorseIsFound(t *testing.T) {
	t.Parallel()
	for what, worse := range aFifthWorse() {
		if got := share(10, 10, 200, usual, worse, compare.Worse); got < 0.9 {
			t.Errorf("%s: found in %v", what, got)
		}
	}
}

// BenchmarkErrorRates gives the share of 1,000 comparisons that find a difference where there
// is none, and of 200 that find each one of 20%.
func BenchmarkErrorRates(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(100*falseVerdicts(1000, 10, 200), "false-%")
		for what, worse := range aFifthWorse() {
			b.ReportMetric(100*share(200, 10, 200, usual, worse, compare.Worse), what+"-found-%")
		}
	}
}
