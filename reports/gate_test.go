package reports_test

import (
	"math"
	"os"
	"strings"
	"testing"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/wording"
)

func gates(t *testing.T, s *reports.Summary, exprs ...string) []gate.Gate {
	t.Helper()
	var list []gate.Gate
	for _, expr := range exprs {
		g, err := gate.Parse(expr, s.Run.Scenario.Questions)
		if err != nil {
			t.Fatal(err)
		}
		list = append(list, g)
	}
	return list
}

func expect(t *testing.T, s *reports.Summary, expr string, passed bool, note string) {
	t.Helper()
	equal(t, expr+" passed", gate.Check(s, gates(t, s, expr)), passed)
	if got := s.Gates[0].Note; !strings.Contains(got, note) || note == "" && got != "" {
		t.Errorf("%s has the note %q, want %q", expr, got, note)
	}
}

// mostly is so many calls that take 100 ms, and so many that add makes, spread evenly among them.
func mostly(good, bad int, add func(*rig)) *reports.Summary {
	r := newRig()
	for i := range good + bad {
		if i*bad%(good+bad) < bad {
			add(r)
		} else {
			r.call(call{tries: ok(100 * ms)})
		}
	}
	return r.finish()
}

func TestAGateDoesNotPassOnSurvivors(t *testing.T) {
	for name, lose := range map[string]func(*rig){
		"failed fast": func(r *rig) { r.call(call{tries: refused(429, ms)}) },
		"unfinished":  func(r *rig) { r.call(call{open: true}) },
		"dropped":     func(r *rig) { r.drop(0) },
	} {
		t.Run(name, func(t *testing.T) {
			for _, group := range []string{"calls", "iterations"} {
				s := mostly(900, 100, lose)
				expect(t, s, group+".p99<200ms", false, "100 that failed or never finished rank as infinitely slow; without them, 100 ms")
				expect(t, s, group+".max<1h", false, "infinitely slow")
				expect(t, s, group+".p50<200ms", true, "")
				expect(t, s, group+".success>=95%", false, "")
				expect(t, s, group+".failed==100", true, "")

				s = mostly(0, 10, lose)
				expect(t, s, group+".p99<200ms", false, "no samples")
				expect(t, s, group+".p99>200ms", false, "no samples")
				expect(t, s, "quality.even.wrong<=0", false, "no samples")
			}
		})
	}
}

func TestNoGatePassesOnAnEmptyRun(t *testing.T) {
	s := newRig(asking(anger)).finish()
	for _, m := range gate.Metrics() {
		for _, comparison := range []string{"<=0", ">=0"} {
			expect(t, s, strings.NewReplacer("QUESTION", anger.Key, "@T", "@0.9").Replace(m.Name)+comparison, false, "no samples")
		}
	}
}

func TestAGateSaysWhenTheRunIsTooSmall(t *testing.T) {
	expect(t, mostly(71, 0, nil), "calls.p95<200ms", true, "cannot tell: a bound takes 72 independent samples")
	expect(t, mostly(72, 0, nil), "calls.p95<200ms", true, "")
	expect(t, mostly(367, 0, nil), "calls.success>=99%", true, "368 in a row")
	expect(t, mostly(368, 0, nil), "calls.success>=99%", true, "")
	s := burst().finish()
	expect(t, s, "calls.success>=96%", true, "the limit is inside the interval")
	expect(t, s, "calls.success>0.96", false, "the limit is inside the interval")
	expect(t, s, "quality.even.ece<0.01", false, "gate on ece_excess")
	expect(t, s, "quality.even.ece_excess<=0", true, "2 calls gave no answer")
}

func TestLimits(t *testing.T) {
	s := burst().finish()
	for expr, want := range map[string]float64{
		"calls.p95 < 1.5 s": 1500, "calls.p50<=250us": 0.25, "calls.success>=99.9%": 0.999, "calls.success >= 0.5": 0.5,
		"cost.total<$0.05": 0.05, "calls.rate>40/s": 40, "quality.even.ece_excess<-0.01": -0.01, "calls.failed=0": 0,
	} {
		near(t, expr, gates(t, s, expr)[0].Limit, want, 0)
	}
}

func TestBadGates(t *testing.T) {
	for expr, want := range map[string]string{
		"call.p95<1s":             "did you mean calls.p95?",
		"Calls.Succes>=99%":       "did you mean calls.success?",
		"p95<1s":                  "did you mean calls.p95?",
		"cost<1":                  "did you mean cost.total?",
		"quality.evn.brier<0.1":   "did you mean quality.even.brier?",
		"quality.accuracy>0.9":    "did you mean quality.even.accuracy?",
		"quality.sentiment.ece<1": "QUESTION is one of: even",
		"nonsense<1":              "the help lists them",
		"calls.p95":               "in quotes for the shell",
		"calls.p95=>1s":           "one of <",
		"calls.p95<800":           "with its unit",
		"calls.success>=99":       "such as 99% or 0.99",
		"calls.success>=NaN":      "such as 99% or 0.99",
		"calls.failed<Inf":        "want a number",
	} {
		_, err := gate.Parse(expr, []record.Question{even})
		if err == nil || !strings.Contains(err.Error(), want) || !strings.HasPrefix(err.Error(), "require") {
			t.Errorf("%s: got %v, want %q", expr, err, want)
		}
	}
}

func TestMetricOfAQuestionWithDotsInItsKey(t *testing.T) {
	q := record.Question{Key: "desk.is urgent", Type: jev.Boolean, Options: even.Options}
	r := newRig(asking(q))
	r.answer(answerOf(q.Key, wire.BooleanAnswer(0.8), 1))
	s := r.finish()
	list := gates(t, s, "quality.desk.is urgent.brier<0.1", "calls.p50<1s")
	equal(t, "on quality", [2]bool{list[0].OnQuality(), list[1].OnQuality()}, [2]bool{true, false})
	near(t, "brier", list[0].Measure(s).Value, 0.04, 1e-9)
}

func TestMeasureIsInfiniteWhereFailuresReachThePercentile(t *testing.T) {
	s := burst().finish()
	m := gates(t, s, "calls.p99<1s")[0].Measure(s)
	equal(t, "p99", float64(m.Value), math.Inf(1))
	equal(t, "lost", m.Lost, 2)
}

func TestEveryMetricIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../docs/gates.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range gate.Metrics() {
		if !strings.Contains(string(page), "`"+m.Name+"`") {
			t.Errorf("docs/gates.md lacks %s", m.Name)
		}
	}
	golden(t, "metrics.txt", gate.MetricsHelp())
}

func TestOneDecisionGivesTheSentenceTheTableAndTheJSON(t *testing.T) {
	// Of 900 in 1,000, the exact interval is 88.0% to 91.8%.
	s := mostly(900, 100, func(r *rig) { r.call(call{tries: refused(429, ms)}) })
	for expr, want := range map[string]struct {
		verdict       stats.Verdict
		row, sentence string
	}{
		"calls.success>=85%":   {stats.Yes, "pass", "**Passed 1 of 1"},
		"calls.success>=89%":   {stats.CannotTell, "pass?", "**Met 1 of 1 requirement as measured. This run cannot tell"},
		"calls.success>=91%":   {stats.CannotTell, "FAIL", "**Failed 1 of 1 requirement. This run cannot tell"},
		"calls.success==91%":   {stats.CannotTell, "FAIL", "cannot tell"},
		"calls.success>=95%":   {stats.No, "FAIL", "**Failed 1 of 1 requirement.**"},
		"calls.failed<=100":    {stats.Yes, "pass", "**Passed 1 of 1"},
		"cost.total<0.0001":    {stats.No, "FAIL", "**Failed 1 of 1 requirement.**"},
		"calls.max<1s":         {stats.No, "FAIL", "**Failed 1 of 1 requirement.**"},
		"calls.batch_wait<1s":  {stats.CannotTell, "pass?", "no interval"},
		"requests.per_call<=2": {stats.CannotTell, "pass?", "no interval"},
	} {
		gate.Check(s, gates(t, s, expr))
		equal(t, expr+" verdict", s.Gates[0].Verdict, want.verdict)
		equal(t, expr+" settled", s.Gates[0].Settled, want.verdict != stats.CannotTell)
		equal(t, expr+" row", wording.Tables(s)[0].Rows[0][0], want.row)
		says(t, []string{render(t, reports.WriteMarkdown, s)}, want.sentence, true)
	}
	expect(t, s, "calls.success>=89%", true, "try a run 5 times as long") // (2.03 points / 1 point)², rounded up
	expect(t, mostly(500, 0, nil), "calls.max<1s", true, "no run can bound a maximum")
}

func TestNoGatePassesOnARunThatDidNotFinish(t *testing.T) {
	stops := []record.Stop{record.CutShort, record.Interrupted, record.KeyRefused, record.SpendCap, record.Unwritable}
	for _, stop := range stops {
		r := burst()
		if stop != record.CutShort {
			r.Add(record.Event{End: &record.End{At: r.last, Stop: stop}})
		}
		for _, expr := range []string{"calls.p50<1h", "cost.total<1", "quality.even.accuracy>0"} {
			expect(t, r.Summary(), expr, false, "the run did not finish ("+string(stop)+")")
		}
	}
	shard := newRig(func(run *record.Run) { run.Shard.Count = 2 })
	shard.call(call{tries: ok(ms)})
	expect(t, shard.finish(), "calls.p50<1h", false, "one shard")
}
