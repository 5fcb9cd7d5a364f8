package compare_test

import (
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// A side says what happens to the ith call of a round.
type side func(round, i int) call

func evidenceOf(rounds, calls, states int, sides ...side) compare.Evidence {
	e := compare.Evidence{Rounds: rounds}
	for n, s := range sides {
		arm := compare.NewArm([]string{"old", "new"}[n], nil, rounds)
		for round := range rounds {
			all := make([]call, calls)
			for i := range all {
				all[i] = s(round, i)
			}
			playRound(&arm.Rounds, liveRun(states), 300, all...)
		}
		e.Arms = append(e.Arms, arm)
	}
	return e
}

// losing takes so long, and fails its first few calls in every round.
func losing(millis float64, lost int) side {
	return func(_, i int) call {
		if i < lost {
			return call{millis: millis}
		}
		return call{millis: millis, answers: []record.Answer{}}
	}
}

func TestSuccessDecidesFirstAndNeedsEnoughCalls(t *testing.T) {
	for name, c := range map[string]struct {
		rounds, calls int
		base, other   side
		require       string
		want          compare.Judgement
	}{
		"faster, but loses half a point": {10, 600, losing(100, 0), losing(50, 3), "", compare.Worse},
		"slower, but loses fewer":        {10, 600, losing(50, 3), losing(100, 0), "", compare.Better},
		"within the user's allowance":    {10, 600, losing(100, 0), losing(50, 3), "calls.success>=99%", compare.Better},
		"two failures are no proof":      {2, 50, losing(100, 0), losing(100, 1), "", compare.Inconclusive},
		"nor are none in 500":            {10, 50, losing(100, 0), losing(100, 0), "", compare.Inconclusive},
		"none in 6,000 are":              {10, 600, losing(100, 0), losing(100, 0), "", compare.Equivalent},
	} {
		e := evidenceOf(c.rounds, c.calls, 0, c.base, c.other)
		if c.require != "" {
			required, err := gate.Parse(c.require, nil)
			if err != nil {
				t.Fatal(err)
			}
			e.Arms[0].Gates, e.Arms[1].Gates = []gate.Gate{required}, []gate.Gate{required}
		}
		got := compare.Judge(e)
		if v := got.Variants[1]; v.Verdict != c.want || (v.RoundsToSettle > c.rounds) != (c.want == compare.Inconclusive) {
			t.Errorf("%s: %s, settled in %d rounds: %s", name, v.Verdict, v.RoundsToSettle, got.Finding)
		}
		if strings.Contains(got.Finding, "Nothing differs") != (c.want == compare.Equivalent) {
			t.Errorf("%s: %s", name, got.Finding)
		}
	}
}

// wrongOn answers 59 cases alike in every round, and the first few wrongly.
func wrongOn(wrong int, millis float64, label int) side {
	return func(_, i int) call {
		if i < wrong {
			return call{millis, i + 1, yes(0.1, label)}
		}
		return call{millis, i + 1, yes(0.9, label)}
	}
}

func TestAskingAgainIsNoNewEvidence(t *testing.T) {
	for _, metric := range []string{"accuracy", "wrong", "brier", "log_loss", "ece"} {
		by, err := gate.ParseMetric("quality.q."+metric, liveRun(0).Scenario.Questions)
		if err != nil {
			t.Fatal(err)
		}
		e := evidenceOf(10, 59, 59, wrongOn(1, 100, 1), wrongOn(0, 100, 1))
		e.By = []gate.Metric{by}
		c := compare.Judge(e)
		// With 15 tests, the exact test needs log2(15/0.025) = 9.2 flips one way: at 1 in 59, about 545 cases.
		v := c.Variants[1]
		if v.Verdict != compare.Inconclusive || v.CasesToSettle < 540 || v.CasesToSettle > 600 || *c.Recommended != "old" {
			t.Errorf("by %s: %s, settled by %d cases: %s", metric, v.Verdict, v.CasesToSettle, c.Finding)
		}
	}
}

func TestWorseAnswersOutweighSpeedAndSuccess(t *testing.T) {
	lossy := func(round, i int) call {
		if (i+round)%5 == 0 {
			return call{millis: 100, state: i + 1}
		}
		return wrongOn(0, 100, 1)(round, i)
	}
	c := compare.Judge(evidenceOf(5, 59, 59, lossy, wrongOn(18, 10, 1)))
	v := c.Variants[1]
	a := v.Answers["q"]
	brier := (18*0.81 + 41*0.01) / 59
	if v.Verdict != compare.Worse || len(a.Broken) != 18 || len(a.Fixed) != 0 || math.Abs(float64(a.Brier)-brier) > 1e-9 {
		t.Errorf("%s, with %+v", v.Verdict, a)
	}
	if v.Change("iterations.success").Verdict != compare.Better || c.Recommended != nil || c.Unconfirmed != 0 {
		t.Errorf("each is surely worse in one way, but: %s", c.Finding)
	}
}

func TestUnlabelledAnswersThatMoveAreNeverRecommended(t *testing.T) {
	for _, c := range []struct {
		rounds, moved int
		drift         string
		want          compare.Judgement
	}{
		{3, 18, "changed", compare.Changed},
		{3, 1, "cannot tell", compare.Better},
		{3, 0, "within noise", compare.Better},
		{1, 18, "changed", compare.Changed},         // by far more than noise could be
		{1, 4, "cannot tell", compare.Inconclusive}, // until the baseline has been asked again
	} {
		got := compare.Judge(evidenceOf(c.rounds, 59, 59, wrongOn(0, 100, jev.NoLabel), wrongOn(c.moved, 50, jev.NoLabel)))
		v := got.Variants[1]
		if v.Verdict != c.want || v.Drift.Verdict != c.drift || v.Drift.Flipped != c.moved || got.WantsRepeat != (c.rounds == 1) {
			t.Errorf("%+v: %s, with %+v", c, v.Verdict, v.Drift)
		}
		if c.want == compare.Changed && *got.Recommended != "old" {
			t.Error(got.Finding)
		}
	}
}

func TestAdviceQuotesOnlyFiguresThatItsTablesHave(t *testing.T) {
	slow, quick := service{100, 0.3, 0.3, 0.9, 300, 1}, service{70, 0.3, 0.01, 0.9, 300, 1}
	arms := armsOf(5, 100, slow, quick)
	slow.serve(&arms[0].Fresh, 1, 5, 100)
	quick.serve(&arms[1].Fresh, 1, 5, 100)
	c := compare.Judge(compare.Evidence{Arms: arms, Rounds: 5})
	var cells []string
	for _, table := range c.Brief(true).Tables {
		cells = append(cells, slices.Concat(table.Rows...)...)
	}
	_, quoted, _ := strings.Cut(c.Finding, "(")
	quoted, _, _ = strings.Cut(quoted, ")")
	if from, to, _ := strings.Cut(quoted, " to "); !c.Confirmation.Held || !slices.Contains(cells, from) || !slices.Contains(cells, to) {
		t.Errorf("%s\n%q", c.Finding, cells)
	}
}

func TestAnswersTakeNoMoreMemoryOverMoreRounds(t *testing.T) {
	held := func(rounds int) float64 {
		var before, after runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&before)
		e := evidenceOf(rounds, 2000, 2000, wrongOn(0, 100, 1))
		runtime.GC()
		runtime.ReadMemStats(&after)
		runtime.KeepAlive(e)
		return float64(after.HeapAlloc) - float64(before.HeapAlloc)
	}
	// To keep every answer would take five times as much.
	if few, many := held(20), held(100); many > 1.5*few {
		t.Errorf("%.0f bytes for 20 rounds, and %.0f for 100", few, many)
	}
}

func TestALabelOnOneSideOnlyLeavesTheAnswersToDrift(t *testing.T) {
	v := compare.Judge(evidenceOf(3, 59, 59, wrongOn(0, 100, 1), wrongOn(18, 100, jev.NoLabel))).Variants[1]
	if v.Verdict != compare.Changed || v.Answers["q"].Cases != 0 {
		t.Errorf("%s, with %+v", v.Verdict, v.Answers["q"])
	}
}

// Records of the first release have no digests, so only the settings show that the cases are the same.
func TestRecordsWithoutDigestsPairOnlyOnOneList(t *testing.T) {
	for flag, want := range map[string]int{"questions": 59, "cases": 0} {
		e := compare.Evidence{Rounds: 1}
		for _, inputs := range []string{"a", "b"} {
			arm, run := compare.NewArm(inputs, []compare.Setting{{Flag: flag, Value: inputs}}, 1), liveRun(59)
			run.Scenario.Inputs = inputs
			var calls []call
			for i := range 59 {
				calls = append(calls, wrongOn(0, 100, 1)(0, i))
			}
			playRound(&arm.Rounds, run, 300, calls...)
			e.Arms = append(e.Arms, arm)
		}
		if got := compare.Judge(e).Variants[1].Answers["q"].Cases; got != want {
			t.Errorf("varying %s pairs %d cases, want %d", flag, got, want)
		}
	}
}

func TestAFasterVariantSaysThatItsAnswersAreInDoubt(t *testing.T) {
	e := evidenceOf(3, 59, 59, wrongOn(0, 100, 1), wrongOn(4, 50, 1))
	e.Stored = true
	if c := compare.Judge(e); c.Variants[1].Verdict != compare.Better || !strings.Contains(c.Finding, "cases would settle the answers") {
		t.Error(c.Finding)
	}
}

func TestRecordsWithoutDigestsPairByIDsUnlessTheLabelsDisagree(t *testing.T) {
	for relabelled, want := range map[int]int{0: 59, 2: 57, 30: 0} {
		e := evidenceOf(0, 0, 0, nil, nil)
		e.Rounds, e.Stored = 1, true
		for n, arm := range e.Arms {
			run := liveRun(59)
			run.Scenario.Inputs, run.Scenario.Options = arm.Name, map[string]string{"ids": "given"}
			var calls []call
			for i := range 59 {
				label := 1
				if n == 1 && i >= 59-relabelled {
					label = 0
				}
				calls = append(calls, wrongOn(18*n, 100, label)(0, i))
			}
			playRound(&arm.Rounds, run, 300, calls...)
		}
		v := compare.Judge(e).Variants[1]
		if v.Answers["q"].Cases != want || (v.Verdict == compare.Worse) != (want > 0) {
			t.Errorf("%d relabelled: %s on %d cases", relabelled, v.Verdict, v.Answers["q"].Cases)
		}
	}
}

func TestFailuresThatARequirementAllowsAreStillNamed(t *testing.T) {
	required, err := gate.Parse("calls.success>=60%", nil)
	if err != nil {
		t.Fatal(err)
	}
	for want, sides := range map[string][]side{
		"In return it has 4 points lower success (100% to 96%)":    {losing(100, 0), losing(50, 4)},
		"Its 4 points higher success (96% to 100%) does not count": {losing(50, 4), losing(100, 0)},
	} {
		e := evidenceOf(5, 100, 0, sides...)
		e.Arms[0].Gates, e.Arms[1].Gates = []gate.Gate{required}, []gate.Gate{required}
		if got := compare.Judge(e).Finding; !strings.Contains(got, want) {
			t.Error(got)
		}
	}
}

func TestATradeIsGivenInFigures(t *testing.T) {
	longTail := func(_, i int) call {
		if i < 10 {
			return losing(400, 0)(0, i)
		}
		return losing(50, 0)(0, i)
	}
	c := compare.Judge(evidenceOf(3, 100, 0, losing(100, 0), longTail))
	want := "it has 50% lower p50 (100 ms to 50.0 ms). In return it has 300% higher p95 (100 ms to 400 ms). Name the metric"
	if c.Recommended != nil || !strings.Contains(c.Finding, want) {
		t.Error(c.Finding)
	}
}

func TestADoubtSaysWhatWasSeen(t *testing.T) {
	got := compare.Judge(evidenceOf(2, 59, 59, wrongOn(0, 100, 1), wrongOn(4, 100, 1))).Finding
	if !strings.Contains(got, "Of 59 labelled cases, new has 4 broken and 0 fixed on q. No iteration failed, but 118 cannot") {
		t.Error(got)
	}
}
