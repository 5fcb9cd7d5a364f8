package reports_test

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/html"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// realRows reads answers that Jev gave, from files that are not part of the repository.
func realRows[T any](t *testing.T, name string) []T {
	t.Helper()
	data, err := os.ReadFile("../../shared/data/" + name)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("no real answers to check against")
	} else if err != nil {
		t.Fatal(err)
	}
	var rows []T
	if err := json.Unmarshal([]byte("["+strings.ReplaceAll(strings.TrimSpace(string(data)), "\n", ",")+"]"), &rows); err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestRealChoices(t *testing.T) {
	q := record.Question{Key: "claim", Type: jev.Choice, Options: []string{"supported", "unsupported", "not_addressed"}}
	r := newRig(asking(q))
	for _, row := range realRows[struct {
		Label, Predicted string
		Probabilities    map[string]float64
		Seconds          float64
	}](t, "claims.run.jsonl") {
		a := record.Answer{Question: q.Key, Pick: slices.Index(q.Options, row.Predicted), Label: slices.Index(q.Options, row.Label)}
		for _, option := range q.Options {
			a.Probabilities = append(a.Probabilities, row.Probabilities[option])
		}
		r.call(call{tries: ok(time.Duration(row.Seconds * 1e9)), answers: []record.Answer{a}})
	}
	s := r.finish()
	got := s.Quality["claim"]
	near(t, "accuracy", got.Accuracy, 0.857, 0.0005)
	near(t, "Brier", got.Brier, 0.2376, 0.00005)
	near(t, "log loss", got.LogLoss, 0.4017, 0.00005)
	near(t, "ECE", got.ECE, 0.1045, 0.00005)
	near(t, "at exactly 1", got.Saturated, 16.0/42, 1e-12)
	for _, cell := range []summary.Confusion{{Label: 1, Pick: 0, Count: 4}, {Label: 0, Pick: 1, Count: 1}, {Label: 2, Pick: 1, Count: 1}} {
		equal(t, "a published error is listed", slices.Contains(got.Confusion, cell), true)
	}
	near(t, "p50", s.Calls.Latency.P50, 207, 0.001)
	near(t, "p90", s.Calls.Latency.P90, 315, 0.001)
	near(t, "p95", s.Calls.Latency.P95, 320, 0.001)
}

func TestRealBooleans(t *testing.T) {
	r, states := newRig(), map[string]int{}
	for _, row := range realRows[struct {
		ID     string `json:"item_id"`
		Target int
		Output struct{ Noul float64 }
	}](t, "pubmedqa.run.jsonl") {
		if states[row.ID] == 0 {
			states[row.ID] = len(states) + 1
		}
		r.call(call{tries: ok(ms), state: states[row.ID], answers: []record.Answer{boolean(row.Output.Noul, row.Target)}})
	}
	got := r.finish().Quality["even"]
	near(t, "Brier", got.Brier, 0.04495, 0.000005)
	near(t, "log loss", got.LogLoss, 0.2143, 0.00005)
	near(t, "ECE", got.ECE, 0.1868, 0.00005)
	equal(t, "cases", got.Cases, 10)
	near(t, "the lower bound on 10 right of 10", got.AccuracyInterval.Low, math.Pow(0.025, 0.1), 1e-9)
}

func TestAlwaysWrongAndSure(t *testing.T) {
	r := newRig()
	for i := range 20 {
		r.answer(boolean(float64(i%2), 1-i%2))
	}
	q := r.finish().Quality["even"]
	near(t, "ECE", q.ECE, 1, 0)
	near(t, "log loss", q.LogLoss, math.Log(200), 1e-7)
	equal(t, "the end bins, and zeros", [3]int64{q.Bins[0].Count, q.Bins[9].Count, q.Zeros}, [3]int64{10, 10, 20})
	equal(t, "verdict", q.Verdict, stats.Overconfident)
	equal(t, "the temperature is a lower bound", q.TemperatureAtLeast, true)
}

func TestTiesAreCountedAndMissingLabelsAreNot(t *testing.T) {
	r := newRig()
	r.answer(boolean(0.5, 1))
	r.answer(boolean(0.5, 0))
	r.answer(boolean(0.49, 0))
	r.answer(boolean(0.9, jev.NoLabel))
	r.call(call{tries: refused(503, ms)})
	q := r.finish().Quality["even"]
	equal(t, "answered, scored, wrong, ties", [4]int64{q.Answered, q.Scored, q.Wrong, q.Ties}, [4]int64{4, 3, 1, 2})
	equal(t, "the commonest label", q.BaselineLabel, "false")
	near(t, "its accuracy", q.Baseline, 2.0/3, 0)
}

func TestAScoreIsJudgedByItsOrder(t *testing.T) {
	r := newRig(asking(anger))
	r.answer(answerOf(anger.Key, wire.SpreadAnswer(jev.Score, []float64{0.2, 0.5, 0.3}), 2))
	q := r.finish().Quality[anger.Key]
	near(t, "ranked probability score", q.Brier, (0.04+0.49)/2, 1e-9)
	near(t, "MAE", q.MAE, 0.9, 1e-9)
	near(t, "ECE", q.ECE, 0.5, 1e-9)
}

func TestAnswersThatDoNotFitAreNotScored(t *testing.T) {
	r := newRig(asking(even, owner))
	r.answer(boolean(1.2, 1), boolean(math.NaN(), 1), boolean(0.9, 2), answerOf("other", wire.BooleanAnswer(1), 1),
		record.Answer{Question: "owner", Probabilities: []float64{1}}, record.Answer{Question: "owner", Pick: -1, Probabilities: []float64{1, 0, 0}})
	s := r.finish()
	equal(t, "questions with scores", len(s.Questions()), 0)
	says(t, s.Warnings, "6 answers", true)
}

func TestMistakesAndCoverage(t *testing.T) {
	r := newRig()
	for i := range 80 { // 40 cases, twice, at 0.60 to 0.99; the first 20 are wrong
		r.call(call{tries: ok(ms), state: 1 + i%40, id: string(rune('A' + i%40)), answers: []record.Answer{boolean(float64(60+i%40)/100, i%40/20)}})
	}
	q := r.finish().Quality["even"]
	var worst strings.Builder
	for _, m := range q.Worst {
		worst.WriteString(m.Case)
	}
	equal(t, "the most confident wrong cases", worst.String(), "TSRQPONMLK")
	p := q.Evidence.At(0.7)
	near(t, "coverage at 0.7", p.Coverage.Value, 0.75, 1e-12)
	near(t, "error at 0.7", p.Error.Value, 1.0/3, 1e-12)
}

func TestMiscalibrationInBothDirections(t *testing.T) {
	r := newRig()
	for i := range 200 { // always true: too unsure at 0.6, and too sure at 0.4 in equal measure
		r.answer(boolean([]float64{0.6, 0.6, 0.6, 0.4, 0.4}[i%5], 1))
	}
	equal(t, "verdict", r.finish().Quality["even"].Verdict, stats.Miscalibrated)
}

func TestAccuracyAfterRetries(t *testing.T) {
	for wrongOnRetry, differs := range map[int]bool{10: false, 50: true} {
		r := newRig()
		for i := range 100 {
			r.answer(boolean(0.9, min(i/10, 1)))
			r.call(call{tries: append(refused(503, ms), ok(ms)...), answers: []record.Answer{boolean(0.9, min(i/wrongOnRetry, 1))}})
		}
		s := r.finish()
		near(t, "retried accuracy", s.Quality["even"].Retried.Value, 1-float64(wrongOnRetry)/100, 1e-12)
		says(t, s.Notes, "differs between first-try and retried", differs)
	}
}

func TestRepeatsRaiseNoFalseAlarms(t *testing.T) {
	const runs = 200
	for _, size := range [][2]int{{50, 50}, {66, 100}, {30, 300}} {
		alarms := 0
		for seed := range runs {
			r := newRig()
			for i := range size[1] {
				r.call(call{tries: ok(ms), state: 1 + i%size[0], answers: []record.Answer{draw(even, luck.Key(seed).With(uint64(i%size[0])), 1)}})
			}
			if r.finish().Quality["even"].Calibrated == stats.No {
				alarms++
			}
		}
		// Of 200 runs at 5%, more than 18 alarms has a chance of 0.6%.
		if t.Logf("%d alarms on %v", alarms, size); alarms > 18 {
			t.Errorf("%d alarms in %d runs of %d answers to %d cases", alarms, runs, size[1], size[0])
		}
	}
}

func TestAHandfulOfCasesGetsNoVerdict(t *testing.T) {
	for _, label := range []int{0, 1} {
		for _, cases := range []int{1, 12, 19} {
			r := newRig()
			for i := range 3000 {
				r.call(call{tries: ok(ms), state: 1 + i%cases, answers: []record.Answer{boolean(0.99, label)}})
			}
			s := r.finish()
			q := s.Quality["even"]
			equal(t, "verdict", q.Verdict, stats.TooFew)
			says(t, []string{s.Finding}, "that takes about "+present.FormatCount(q.CasesNeeded), true)
			for _, g := range gates(t, s, "quality.even.ece_excess<=0", "quality.even.ece<0.05") {
				equal(t, g.String()+" is settled", g.Judge(s).Settled, false)
			}
		}
	}
}

func TestAFewGoodAnswersDoNotBoundALoss(t *testing.T) {
	r := newRig()
	for range 10 {
		r.answer(boolean(1, 1))
	}
	// A model that is sure and wrong this often gets ten right in a row one time in 40.
	missed := 1 - math.Pow(0.025, 0.1)
	q := r.finish().Quality["even"]
	near(t, "the Brier score's upper bound", q.BrierInterval.High, missed, 1e-6)
	near(t, "the log loss's", q.LogLossInterval.High, missed*math.Log(200), 1e-6)
}

func TestNoTemperatureIsGivenThatSaysNothing(t *testing.T) {
	r := newRig()
	for range 20 {
		r.answer(boolean(0.9, 1))
	}
	equal(t, "known, with no wrong answer", r.Summary().Quality["even"].Temperature.Known(), false)
	for range 20 {
		r.answer(boolean(1, 1))
	}
	r.answer(boolean(0.5, 0)) // wrong, and as likely at any temperature
	q := r.Summary().Quality["even"]
	equal(t, "known, or a bound, at the least that is sought", q.Temperature.Known() || q.TemperatureAtLeast, false)
}

func TestAnAnswerWithoutProbabilitiesCountsForAccuracyOnly(t *testing.T) {
	r := newRig(asking(owner))
	for i := range 40 {
		r.answer(record.Answer{Question: owner.Key, Pick: min(i%4, 1), Label: 1})
	}
	s := r.Summary()
	q := s.Quality[owner.Key]
	near(t, "accuracy", q.Accuracy, 0.75, 0)
	equal(t, "verdict", q.Verdict, stats.Unstated)
	equal(t, "a Brier score or an ECE", q.Brier.Known() || q.ECE.Known(), false)
	says(t, []string{s.Finding}, "only their accuracy", true)
	if err := html.Write(io.Discard, s); err != nil {
		t.Error(err)
	}

	r.answer(record.Answer{Question: owner.Key, Pick: 1, Label: 1, Probabilities: []float64{0.1, 0.9, 0}})
	q = r.Summary().Quality[owner.Key]
	near(t, "accuracy", q.Accuracy, 31.0/41, 0)
	near(t, "the Brier score of the one", q.Brier, 0.02, 1e-9)
	equal(t, "verdict", q.Verdict, stats.TooFew)
}

func TestARecordWithAQuestionForEachCaseIsPooled(t *testing.T) {
	questions := make([]record.Question, 20_000)
	for i := range questions {
		questions[i] = record.Question{Key: strconv.Itoa(i), Type: jev.Choice, Options: []string{"a", strconv.Itoa(i)}}
	}
	r := newRig(asking(questions...))
	for i, q := range questions { // stated at 0.8, and right four times in five
		r.answer(record.Answer{Question: q.Key, Label: i % 5 / 4, Probabilities: []float64{0.8, 0.2}})
	}
	s := r.finish()
	q := s.Quality["choice_of_2"]
	equal(t, "entries, questions and cases", [3]int{len(s.Quality), q.Pooled, int(q.Cases)}, [3]int{1, 20_000, 20_000})
	near(t, "Brier", q.Brier, 0.8*0.08+0.2*1.28, 1e-9)
	equal(t, "verdict", q.Verdict, stats.Calibrated)
	if err := html.Write(io.Discard, s); err != nil {
		t.Error(err)
	}
}
