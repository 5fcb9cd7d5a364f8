package threshold_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/jev"
)

// A group is so many cases with one answer, of which some are wrong.
type group struct {
	quantity     float64
	cases, wrong int
}

func casesOf(kind jev.Type, groups ...group) *threshold.Cases {
	c := &threshold.Cases{Question: "q", Type: kind, Options: []string{"only"}, Answered: 1}
	for _, g := range groups {
		for i := range g.cases {
			c.Add(g.quantity, 0, i < g.wrong)
		}
	}
	return c
}

func TestChoose(t *testing.T) {
	for name, c := range map[string]struct {
		kind      jev.Type
		groups    []group
		condition string
		acted     int64
		needed    int64
	}{
		// 0.98^148 is 0.0503, and 0.98^182 is 0.0253.
		"just enough":                     {jev.Choice, []group{{0.9, 149, 0}}, "confidence ≥ 0.9", 149, 0},
		"one too few":                     {jev.Choice, []group{{0.9, 148, 0}}, "cannot tell", 0, 149},
		"a side has half a risk":          {jev.Boolean, []group{{0.9, 183, 0}, {0.1, 182, 0}}, "P(true) ≥ 0.9", 183, 368},
		"both sides":                      {jev.Boolean, []group{{0.5, 183, 0}, {0.49, 183, 0}}, "P(true) ≤ 0.49 or ≥ 0.5", 366, 0},
		"one side cannot carry the other": {jev.Boolean, []group{{0.99, 20, 10}, {0.01, 5000, 0}}, "P(true) ≤ 0.01", 5000, 0},
		"it starts with enough cases":     {jev.Score, []group{{1, 10, 1}, {0.8, 500, 0}}, "confidence ≥ 0.8", 510, 0},
		"it stops at the first failure": {jev.Score, []group{{1, 200, 0}, {0.9, 10, 3}, {0.8, 380, 0}},
			"confidence ≥ 1", 200, 0},
		"it starts again with many more cases": {jev.Score, []group{{1, 200, 0}, {0.9, 10, 5}, {0.8, 5000, 0}},
			"confidence ≥ 0.8", 5210, 0},
		"one unlucky error among the surest": {jev.Choice, []group{{1, 160, 1}, {0.9, 1000, 4}, {0.8, 1800, 10}},
			"confidence ≥ 0.8", 2960, 0},
		"ties go together": {jev.Choice, []group{{0.9, 500, 0}, {0.9, 100, 50}}, "never", 0, 0},
		"between hundredths": {jev.Boolean, []group{{0.9299, 200, 0}, {0.0701, 200, 0}, {0.495, 200, 0}},
			"P(true) ≤ 0.08 or ≥ 0.92", 400, 0},
		"dust in a confidence":  {jev.Choice, []group{{math.Nextafter(0.57, 0), 200, 0}}, "confidence ≥ 0.57", 200, 0},
		"dust in a probability": {jev.Boolean, []group{{math.Nextafter(0.57, 0), 200, 0}}, "P(true) ≥ 0.56", 200, 0},
	} {
		got := casesOf(c.kind, c.groups...).Choose(0.02)
		if got.Condition() != c.condition || got.Acted != c.acted || got.CasesNeeded != c.needed {
			t.Errorf("%s: %s on %d, needing %d", name, got.Condition(), got.Acted, got.CasesNeeded)
		}
	}
}

// atMostWrong is the binomial chance of so few errors, term by term.
func atMostWrong(wrong, cases int, p float64) (sum float64) {
	term := math.Pow(1-p, float64(cases))
	for k := range wrong + 1 {
		sum += term
		term *= float64(cases-k) / float64(k+1) * p / (1 - p)
	}
	return sum
}

func TestChooseAgainstTheRuleWrittenOut(t *testing.T) {
	random, found := rand.New(rand.NewPCG(3, 4)), 0
	for range 200 {
		var groups []group
		for range 600 {
			g := group{quantity: 1 - math.Round(1000*math.Pow(random.Float64(), 3))/1000, cases: 1}
			if random.Float64() < (1-g.quantity)/2 {
				g.wrong = 1
			}
			groups = append(groups, g)
		}
		// 59 cases can pass at a risk of 5%, and 63 at 4%. The later starts are at 4 and 8 times 59.
		risks := map[int]float64{63: 0.04, 236: 0.005, 472: 0.005}
		var acted, wrong int
		var risk float64
		for h := 100; h >= 0; h-- {
			var n, k int
			for _, g := range groups {
				if g.quantity+1e-13 >= float64(h)/100 {
					n, k = n+1, k+g.wrong
				}
			}
			for from, more := range risks {
				if n >= from {
					risk += more
					delete(risks, from)
				}
			}
			if atMostWrong(k, n, 0.05) > risk {
				risk = 0
				continue
			}
			acted, wrong = n, k
		}
		got := casesOf(jev.Choice, groups...).Choose(0.05)
		if got.Acted != int64(acted) || got.Wrong != int64(wrong) {
			t.Fatalf("%d wrong of %d, want %d of %d", got.Wrong, got.Acted, wrong, acted)
		}
		if got.Verdict == stats.Yes {
			found++
			if chance := atMostWrong(wrong, acted, float64(got.ErrorBound)); math.Abs(chance-0.05) > 1e-6 {
				t.Fatalf("at the bound, %d wrong of %d have the chance %v", wrong, acted, chance)
			}
		}
	}
	if found < 150 {
		t.Errorf("only %d samples had a threshold", found)
	}
}

func TestTheCasesNeededGiveAThreshold(t *testing.T) {
	needed := int(casesOf(jev.Choice, group{0.9, 100, 1}).Choose(0.02).CasesNeeded)
	if casesOf(jev.Choice, group{0.9, needed, (needed + 99) / 100}).Choose(0.02).Verdict != stats.Yes || needed > 1000 {
		t.Errorf("at 1%% error, %d cases are said to be needed", needed)
	}
}

func TestAFailureLosesItsRisk(t *testing.T) {
	// At most 6 wrong of 600 has the chance 0.044, which is more than the 0.01 of a later start.
	got := casesOf(jev.Choice, group{1, 160, 1}, group{0.9, 440, 5}).Choose(0.02)
	growth := float64(got.CasesNeeded) / 600
	times := func(n float64) int { return int(math.Round(growth * n)) }
	more := casesOf(jev.Choice, group{1, times(160), times(1)}, group{0.9, times(440), times(5)}).Choose(0.02)
	if got.Verdict != stats.CannotTell || more.Verdict != stats.Yes || growth > 3 {
		t.Errorf("%s, and %s on the %d cases that are needed", got.Condition(), more.Condition(), got.CasesNeeded)
	}
}

func TestCasesAreNeededWhereTheSurestAreAllWrong(t *testing.T) {
	got := casesOf(jev.Choice, group{1, 1, 1}, group{0.9, 99, 0}).Choose(0.02)
	if got.CasesNeeded < 400 || got.CasesNeeded > 1000 {
		t.Errorf("at 1%% error, %d cases are said to be needed", got.CasesNeeded)
	}
}
