package reports_test

import (
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

func allowing(maxError float64) func(*record.Run) {
	return func(run *record.Run) { run.MaxError = maxError }
}

func onCases(n int) func(*record.Run) {
	return func(run *record.Run) {
		run.Scenario.Cases, run.Scenario.States, run.Load.Iterations = n, n, int64(n)
	}
}

func TestRepeatsGiveNoThreshold(t *testing.T) {
	r := newRig(allowing(0.05), onCases(30))
	for i := range 3000 {
		r.call(call{tries: ok(ms), state: 1 + i%30, answers: []record.Answer{boolean(0.99, 1)}})
	}
	s := r.finish()
	q := s.Quality["even"]
	equal(t, "a threshold", q.Threshold != nil, false)
	says(t, []string{s.Finding}, `too few cases for a threshold at 5% error on "even": that takes about 72.`, true)
	// The exact lower bound of 30 right in 30 is 0.025^(1/30).
	near(t, "recall's lower bound", q.ByOption[0].Recall.Low, 0.88430, 1e-5)
}

func TestWorkWithoutAnAnswerIsNotAutomated(t *testing.T) {
	r := newRig(allowing(0.05))
	for range 100 {
		r.answer(boolean(0.99, 1))
	}
	for range 20 {
		r.call(call{tries: refused(503, ms)})
		r.call(call{tries: ok(ms), open: true})
		r.drop(0)
	}
	near(t, "coverage", r.finish().Quality["even"].Threshold.Coverage, 100.0/160, 1e-12)
}

func TestARecordWithoutConfidenceDerivesIt(t *testing.T) {
	team := record.Question{Key: "team", Type: jev.Choice, Options: []string{"a", "b", "c"}}
	for confidence, want := range map[*float64]float64{nil: 0.85, new(0.0): 0, new(0.87): 0.87} {
		r := newRig(allowing(0.05), asking(team))
		for range 60 {
			r.answer(record.Answer{Question: "team", Probabilities: []float64{0.9, 0.07, 0.03}, Confidence: confidence})
		}
		s := r.finish()
		equal(t, "threshold", *s.Quality["team"].Threshold.AtLeast, want)
		var text strings.Builder
		equal(t, "error", reports.WriteText(&text, s), nil)
		says(t, strings.Fields(text.String()), "derived", confidence == nil)
	}
}

func TestAThresholdThatGetsARareLabelWrongSaysSo(t *testing.T) {
	for missedAt, said := range map[float64]bool{0.05: true, 0.9: false} {
		r := newRig(allowing(0.05))
		for i := range 1000 {
			answer := boolean(0.05, 0)
			if i < 20 {
				answer = boolean(missedAt, 1)
			}
			r.call(call{tries: ok(ms), state: i + 1, answers: []record.Answer{answer}})
		}
		finding := []string{r.finish().Finding}
		says(t, finding, "act when P(true) ≤ 0.05", true)
		says(t, finding, `acts wrongly on 20 of the 20 cases labelled "true" on "even"`, said)
	}
}

func TestErrorsThatAccuracyHides(t *testing.T) {
	mood := record.Question{Key: "mood", Type: jev.Score, Options: []string{"calm", "annoyed", "angry"}}
	finish := func(changes ...func(*record.Run)) *reports.Summary {
		r := newRig(append(changes, asking(even, mood))...)
		for i := range 66 { // 13 are true, and 5 of those are missed
			answer, level := boolean(0.1, 0), record.Answer{Question: "mood"}
			if i < 13 {
				answer = boolean([]float64{0.2, 0.9}[min(i/5, 1)], 1)
			}
			if i < 9 { // 6 are one level off, and 3 are two
				level.Pick = 1 + i/6
			}
			r.call(call{tries: ok(ms), state: i + 1, answers: []record.Answer{answer, level}})
		}
		return r.finish()
	}
	s := finish(onCases(66))
	q := s.Quality["even"]
	near(t, "precision of false", q.ByOption[0].Precision.Value, 53.0/58, 1e-12)
	near(t, "recall of true", q.ByOption[1].Recall.Value, 8.0/13, 1e-12)
	near(t, "within one level", s.Quality["mood"].WithinOne.Value, 63.0/66, 1e-12)
	equal(t, "first question", s.Questions()[0].Key, "mood")
	equal(t, "calibration", q.Calibrated == stats.Yes, false)
	says(t, []string{s.Finding}, `The least trustworthy question is "mood", with 86.4% right.`, true)
	says(t, []string{s.Finding}, `"even" missed 5 of the 13 cases labelled "true".`, true)

	equal(t, "a run on cases leads with answers", strings.HasPrefix(s.Finding, "14 of 132 scored answers"), true)
	timed := finish(onCases(66), loaded(record.Load{Rate: 66, Duration: time.Second}))
	equal(t, "a timed run leads with load", strings.HasPrefix(timed.Finding, "All 66 calls succeeded"), true)
}

// BenchmarkCases folds and summarises distinct labelled cases, for a threshold.
func BenchmarkCases(b *testing.B) {
	for name, cases := range map[string]int{"100000": 100_000, "1000000": 1_000_000} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				r := newRig(allowing(0.02), onCases(cases))
				for i := range cases {
					answer := boolean(float64(i%101)/100, min(i%101/50, 1))
					r.call(call{tries: ok(ms), state: i + 1, answers: []record.Answer{answer}})
				}
				if r.finish().Quality["even"].Threshold == nil {
					b.Fatal("there is no threshold")
				}
			}
		})
	}
}
