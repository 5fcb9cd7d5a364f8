package compare_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

// play gives a series one round for each latency, of a single call that takes so many milliseconds.
func play(s *compare.Series, latencies ...time.Duration) {
	for _, ms := range latencies {
		fold, end := reports.NewFold(), ms*time.Millisecond
		for _, e := range []record.Event{
			{Run: &record.Run{}},
			{IterationStart: &record.IterationStart{}},
			{CallStart: &record.CallStart{}},
			{Attempt: &record.Attempt{Number: 1, Calls: []int64{0}, End: end, Status: 200, InputTokens: 300}},
			{Call: &record.Call{End: end, Outcome: record.OK, Attempts: 1}},
			{Iteration: &record.Iteration{End: end, Outcome: record.OK}},
			{End: &record.End{At: end}},
		} {
			record.Sinks{fold, s}.Add(e)
		}
		s.EndRound(fold.Summary())
	}
}

func against100(latencies ...time.Duration) compare.Evidence {
	e := compare.Evidence{Arms: []*compare.Arm{{Name: "old"}, {Name: "new"}}, Rounds: len(latencies)}
	for _, latency := range latencies {
		play(&e.Arms[0].Rounds, 100)
		play(&e.Arms[1].Rounds, latency)
	}
	return e
}

func TestVerdictsAreTestedInOrder(t *testing.T) {
	for _, c := range []struct {
		latencies []time.Duration
		want      compare.Verdict
	}{
		{[]time.Duration{104, 104, 104}, compare.Equivalent}, // though its interval leaves out zero
		{[]time.Duration{106, 106, 106}, compare.Worse},
		{[]time.Duration{80, 81, 82}, compare.Better},
		{[]time.Duration{80, 90, 100}, compare.Inconclusive},
		{[]time.Duration{10}, compare.Inconclusive},
	} {
		v := compare.Judge(against100(c.latencies...)).Variants[1]
		if v.Verdict != c.want || (v.RoundsToSettle > 3) != (c.want == compare.Inconclusive && len(c.latencies) > 1) {
			t.Errorf("%v: %s, to be settled in %d rounds; want %s", c.latencies, v.Verdict, v.RoundsToSettle, c.want)
		}
	}
}

func TestWinnerMustHoldOnFreshSeeds(t *testing.T) {
	for fresh, want := range map[time.Duration]string{
		80:  "Use new: compared with old, it has 20% lower p50",
		100: "Keep old: new looked better, but that did not hold",
		120: "Keep old: new looked better, but that did not hold",
	} {
		e := against100(50, 50)
		if c := compare.Judge(e); c.Recommended != nil || c.Unconfirmed() != 1 {
			t.Fatalf("before confirmation: %s", c.Finding)
		}
		play(&e.Arms[0].Fresh, 100, 100)
		play(&e.Arms[1].Fresh, fresh, fresh)
		if c := compare.Judge(e); !strings.HasPrefix(c.Finding, want) || !strings.Contains(want, " "+*c.Recommended+":") {
			t.Errorf("%d ms on fresh seeds: %s is recommended: %s", fresh, *c.Recommended, c.Finding)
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
