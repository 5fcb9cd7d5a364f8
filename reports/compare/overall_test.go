package compare_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/compare"
)

// threeQuestions compares two stored runs that ask three questions about each case.
func threeQuestions(cases int, wrong func(side, i, question int) bool) *compare.Comparison {
	e, keys := compare.Evidence{Rounds: 1, Stored: true}, []string{"a", "b", "c"}
	for side, name := range []string{"old", "new"} {
		arm, run, calls := compare.NewArm(name, nil, 1), liveRun(cases), make([]call, cases)
		run.Scenario.Questions = nil
		for q, key := range keys {
			question := record.Question{Key: key, Type: jev.Boolean, Options: []string{"false", "true"}}
			run.Scenario.Questions = append(run.Scenario.Questions, question)
			for i := range calls {
				answer := yes(0.9, 1)[0]
				if wrong(side, i, q) {
					answer = yes(0.1, 1)[0]
				}
				answer.Question = key
				calls[i] = call{100, i + 1, append(calls[i].answers, answer)}
			}
		}
		playRound(&arm.Rounds, run, 300, calls...)
		e.Arms = append(e.Arms, arm)
	}
	return compare.Judge(e)
}

// The exact test has 0.5% on each side, so it takes 8 cases one way: 1 in 256.
func TestEvidenceAddsUpOverQuestionsByCase(t *testing.T) {
	for _, c := range []struct {
		side, cases int
		together    bool // a case gets all its answers wrong, and not just one
		want        compare.Judgement
		says        string
	}{
		{1, 10, false, compare.Worse, "worse answers over all questions together (10 of 12 cases worse, 0 better)"},
		{0, 8, false, compare.Better, "better answers over all questions together (0 of 12 cases worse, 8 better)"},
		{1, 7, false, compare.Inconclusive, "old. Over all questions it has 7 of 12 cases worse, 0 better, which"},
		{1, 4, true, compare.Inconclusive, "4 of 12 cases worse"},
	} {
		got := threeQuestions(12, func(side, i, q int) bool {
			return side == c.side && i < c.cases && (c.together || i%3 == q)
		})
		if got.Variants[1].Verdict != c.want || !strings.Contains(got.Finding, c.says) {
			t.Errorf("%+v: %s: %s", c, got.Variants[1].Verdict, got.Finding)
		}
	}
}

func TestIdenticalVariantsRarelyDifferOverSeveralQuestions(t *testing.T) {
	t.Parallel()
	const trials, cases = 120, 40
	luck, differ := rand.New(rand.NewPCG(1, 2)), 0
	for range trials {
		var confused [2][cases]bool // such a case gets most of its answers wrong
		for i := range 2 * cases {
			confused[i%2][i/2] = luck.Float64() < 0.25
		}
		c := threeQuestions(cases, func(side, i, _ int) bool { return confused[side][i] != (luck.Float64() < 0.1) })
		if c.Variants[1].Verdict != compare.Inconclusive {
			differ++
		}
	}
	if t.Log(differ, "of", trials); 20*differ > trials {
		t.Error("too many false verdicts")
	}
}
