package compare_test

import (
	"strings"
	"testing"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

func against100(latencies ...float64) compare.Evidence {
	e := compare.Evidence{Arms: []*compare.Arm{{Name: "old"}, {Name: "new"}}, Rounds: len(latencies)}
	for _, latency := range latencies {
		play(&e.Arms[0].Rounds, 100)
		play(&e.Arms[1].Rounds, latency)
	}
	return e
}

func TestAChangeIsEquivalentBeforeItIsBetterOrWorse(t *testing.T) {
	for _, c := range []struct {
		latencies []float64
		want      compare.Judgement
	}{
		{[]float64{104, 104, 104}, compare.Equivalent}, // though its interval leaves out zero
		{[]float64{106, 106, 106}, compare.Worse},
		{[]float64{80, 81, 82}, compare.Better},
		{[]float64{80, 90, 100}, compare.Inconclusive},
		{[]float64{10}, compare.Inconclusive},
	} {
		v := compare.Judge(against100(c.latencies...)).Variants[1]
		if got := v.Change("iterations.p50").Verdict; got != c.want {
			t.Errorf("%v: p50 is %s, want %s", c.latencies, got, c.want)
		}
	}
}

func TestWinnerMustHoldOnFreshSeeds(t *testing.T) {
	for fresh, want := range map[float64]string{
		80:  "Use new. Compared with old, it has 20% lower p50",
		100: "Keep old. new looked better, but that did not hold",
		120: "Keep old. new looked better, but that did not hold",
	} {
		e := against100(50, 50)
		if c := compare.Judge(e); c.Recommended != nil || c.Unconfirmed != 1 {
			t.Fatalf("before confirmation: %s", c.Finding)
		}
		play(&e.Arms[0].Fresh, 100, 100)
		play(&e.Arms[1].Fresh, fresh, fresh)
		if c := compare.Judge(e); !strings.HasPrefix(c.Finding, want) || !strings.Contains(want, " "+*c.Recommended+".") {
			t.Errorf("%v ms on fresh seeds: %s is recommended: %s", fresh, *c.Recommended, c.Finding)
		}
	}
}

func TestStopBeforeTheBaselinesTurnMakesNoOtherTheBaseline(t *testing.T) {
	e := compare.Evidence{Arms: []*compare.Arm{{Name: "old"}, {Name: "new"}, {Name: "newer"}}, Rounds: 2}
	play(&e.Arms[1].Rounds, 100)
	play(&e.Arms[2].Rounds, 50)
	c := compare.Judge(e)
	if v, shown := c.Variants[0], c.Brief(false).Setup[0]; v.Baseline != "old" || v.Verdict != compare.Inconclusive || shown.Text != "old" || c.Recommended != nil {
		t.Errorf("%s is %s against %s, and the setup has %v", v.Name, v.Verdict, v.Baseline, shown)
	}
}

func TestRoundThatIsCutShortIsLeftOutHoweverLong(t *testing.T) {
	for _, started := range []int64{3, 120_000} {
		var s compare.Series
		play(&s, 10, 30)
		s.Add(record.Event{Run: &record.Run{}})
		for id := range started {
			s.Add(record.Event{IterationStart: &record.IterationStart{ID: id}})
		}
		s.Add(record.Event{End: &record.End{Stop: record.Interrupted}})
		s.EndRound(&reports.Summary{Stop: record.Interrupted})
		if it := s.Summary().Iterations; it.Total != 2 || it.Latency.Min != 10 || it.Latency.Max != 30 || s.Whole(2) {
			t.Errorf("with %d unfinished: %d iterations, from %v to %v ms", started, it.Total, it.Latency.Min, it.Latency.Max)
		}
	}
}

func TestAFailedConfirmationNeverKeepsABaselineThatAnotherBeat(t *testing.T) {
	e := against100(50, 50)
	e.Arms = append(e.Arms, &compare.Arm{Name: "third"})
	play(&e.Arms[2].Rounds, 70, 70)
	play(&e.Arms[0].Fresh, 100, 100)
	play(&e.Arms[1].Fresh, 100, 100)
	if c := compare.Judge(e); c.Recommended != nil || c.Confirmation.Held {
		t.Error(c.Finding)
	}
}

func TestStoredRunsSayWhenOneNameStandsForTwoProfiles(t *testing.T) {
	for spec, warns := range map[string]bool{`{"limit":1}`: false, `{"limit":2}`: true} {
		e := compare.Evidence{Arms: []*compare.Arm{{Name: "old"}, {Name: "new"}}, Rounds: 1, Stored: true}
		for i, spec := range []string{`{"limit":1}`, spec} {
			run := liveRun(0)
			run.Target = record.Target{Profile: "direct", ProfileSpec: []byte(spec)}
			playRound(&e.Arms[i].Rounds, run, 300, call{millis: 100, answers: []record.Answer{}})
		}
		if got := strings.Join(compare.Judge(e).Warnings, " "); strings.Contains(got, "is not the same") != warns {
			t.Errorf("%s: %q", spec, got)
		}
	}
}
