package replay_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/jevprobe/probe/harness/internal/replay"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/scenarios"
)

func sample() replay.Options {
	return replay.Options{Journal: "testdata/huncho-journal.jsonl", Scenario: scenarios.Options{Scenario: "testdata/racks.yaml"}, Labels: "testdata/huncho-labels.jsonl"}
}

func run(t *testing.T, o replay.Options) *replay.Result {
	t.Helper()
	r, err := replay.Run(o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func write(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	figures := cmp.Transformer("float", func(f figure.Figure) float64 { return float64(f) })
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9), cmpopts.EquateEmpty(), cmpopts.EquateNaNs(), figures,
		cmp.AllowUnexported(threshold.Cases{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestVectors(t *testing.T) {
	type row struct{ Lo, Hi, N, MeanP, Observed, Accuracy float64 }
	type calibration struct {
		Question                          string
		N, Brier, BaseRate, BaseBrier     float64
		Reliability, AccuracyByConfidence []row
	}
	var vectors struct {
		JournalSample struct {
			Calibration calibration
			Replay      []struct {
				Huncho      string
				Enter, Exit float64
				N, Changed  int64
				Outcomes    map[string]int64
			}
		}
	}
	if err := json.Unmarshal([]byte(read(t, "../../../scenarios/testdata/decisions.json")), &vectors); err != nil {
		t.Fatal(err)
	}
	equal(t, "replays", len(vectors.JournalSample.Replay), 2)
	for _, want := range vectors.JournalSample.Replay {
		o := sample()
		o.Node, o.Enter, o.Exit = want.Huncho, &want.Enter, &want.Exit
		r := run(t, o)
		equal(t, "n and changed", []int64{r.N, r.Changed, int64(len(r.Changes))}, []int64{want.N, want.Changed, want.Changed})
		equal(t, "outcomes", r.Outcomes, want.Outcomes)
		equal(t, "warnings", r.Warnings, nil)
	}

	c := run(t, sample()).Calibration
	got := calibration{Question: c.Question, N: float64(c.N), Brier: float64(c.Brier), BaseRate: float64(c.BaseRate), BaseBrier: float64(c.BaseBrier)}
	for _, b := range c.Reliability {
		got.Reliability = append(got.Reliability, row{Lo: b.Low, Hi: b.High, N: float64(b.N), MeanP: float64(b.Stated), Observed: float64(b.Observed)})
	}
	for _, b := range c.AccuracyByConfidence {
		got.AccuracyByConfidence = append(got.AccuracyByConfidence, row{Lo: b.Low, Hi: b.High, N: float64(b.N), Accuracy: float64(b.Observed)})
	}
	equal(t, "calibration", got, vectors.JournalSample.Calibration)
	equal(t, "Brier", got.Brier, 0.1655)
	equal(t, "ECE", float64(c.ECE), (0.05+0.2+0.55+0.65+2*0.275+0.85+3*0.05)/10)
}

func TestChangesAndFlaps(t *testing.T) {
	o := sample()
	o.Enter, o.Exit = new(0.9), new(0.7)
	r := run(t, o)
	var got []string
	for _, c := range r.Changes {
		got = append(got, fmt.Sprint(c.Line, " ", c.Key, " ", c.Recorded, " ", c.Outcome, " ", c.Via))
	}
	equal(t, "changes", got, []string{"8 r2 alert calm else", "13 r2 alert calm else"})
	equal(t, "flaps", []int64{r.Recorded.Flaps, r.Flaps}, []int64{4, 2})

	o.Node, o.Enter, o.Exit = "rack.page", nil, nil
	r = run(t, o)
	equal(t, "the child's records", []int64{r.N, r.Changed, r.Calibration.N}, []int64{6, 0, 1})
	equal(t, "the child's Brier", float64(r.Calibration.Brier), 0.2*0.2)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	o := sample()
	o.Enter = new(0.9)
	want := run(t, o)
	for name, change := range map[string]func(string) string{
		"BOM":           func(s string) string { return "\uFEFF" + s },
		"CRLF":          func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"blank lines":   func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", " \n\t\n") },
		"no last break": strings.TrimSpace,
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
	} {
		changed := o
		changed.Journal, changed.Labels = write(t, "j", change(read(t, o.Journal))), write(t, "l", change(read(t, o.Labels)))
		got := run(t, changed)
		if name == "blank lines" {
			for i := range got.Changes {
				got.Changes[i].Line /= 2
			}
		}
		equal(t, name, got, want)
	}
}

func TestOldAndCutJournals(t *testing.T) {
	o := sample()
	text := read(t, o.Journal)
	o.Labels, o.Journal = "", write(t, "old", regexp.MustCompile(`"(id|parentId|via)":"[^"]*",`).ReplaceAllString(text, ""))
	r := run(t, o)
	equal(t, "with no ids", []int64{r.N, r.Changed}, []int64{11, 0})

	o.Journal = write(t, "cut", text[:len(text)-40])
	r = run(t, o)
	equal(t, "records before the cut", r.N, 10)
	equal(t, "warnings", r.Warnings, []string{o.Journal + ":17: the last line is cut off, and was skipped"})
}

func line(key, previous, outcome string, hot float64, more string) string {
	return fmt.Sprintf(`{"huncho":"rack.page","key":%q,"previous":%q,"outcome":%q,"answers":{"wake":{"type":"noul","noul":%v}}%s}`+"\n", key, previous, outcome, hot, more)
}

func TestWhereAKeyStarts(t *testing.T) {
	const ours = `,"runId":"run_1"`
	for name, c := range map[string]struct {
		journal string
		changed int64
	}{
		"from its first previous":        {line("a", "call", "call", 0.5, "") + line("b", "", "mail", 0.5, ""), 0},
		"then by the replayed outcomes":  {line("a", "", "call", 0.9, "") + line("a", "", "mail", 0.5, ""), 1},
		"afresh where a probe run began": {line("a", "", "call", 0.9, ours) + line("a", "", "mail", 0.5, ours), 0},
	} {
		r := run(t, replay.Options{Journal: write(t, "j", c.journal), Scenario: sample().Scenario, Node: "rack.page"})
		equal(t, name, r.Changed, c.changed)
	}
}

func TestWarnings(t *testing.T) {
	path := write(t, "j", line("a", "", "call", 1.5, "")+line("b", "", "call", 0.1, `,"questionsHash":"00"`)+line("c", "", "call", 0.95, ""))
	r := run(t, replay.Options{Journal: path, Scenario: sample().Scenario, Node: "rack.page", Enter: new(0.9)})
	equal(t, "warnings", r.Warnings, []string{
		"1 of 3 records were skipped. The first is " + path + `:1: the scenario's question "wake" has no usable answer here: its probability is 1.5, outside 0 to 1`,
		"1 of 2 records answer questions that are not the scenario's, word for word",
		"1 of 2 outcomes differ from the journal's even under the scenario's own thresholds",
	})
}

const (
	firstID  = `{"id":"f3436f50-b2f7-4161-aad1-42dbce1d2480",` // hot 0.9, fan 0.7
	secondID = `{"id":"04bb13c1-ea3f-461f-a8bc-82b921b9e307",` // hot 0.2, fan 0.2
)

func TestLabelsOfAChoice(t *testing.T) {
	o := sample()
	// Of two labels at one instant, the later line wins.
	o.Option, o.Labels = "fan", write(t, "l", firstID+`"t":"2026-10-01","truth":"load"}`+"\n"+firstID+`"t":"2026-10-01 02:00+02:00","truth":"fan"}`+"\n"+secondID+`"t":"2026-10-01","truth":"load"}`)
	c := run(t, o).Calibration
	equal(t, "event", c.Question+" "+c.Option, "cause fan")
	equal(t, "Brier", float64(c.Brier), (0.3*0.3+0.2*0.2)/2)
}

func TestPrecisionAndRecall(t *testing.T) {
	var text strings.Builder
	r := run(t, sample())
	equal(t, "error", r.WriteText(&text), nil)
	equal(t, "a table", strings.Contains(text.String(), "recall"), true)
	yes := r.ByOption[1] // 8 of the 10 answers say true, and those hold the 5 that were
	equal(t, "cases that were true", yes.Cases, 5)
	equal(t, "recall", float64(yes.Recall.Value), 1)
	equal(t, "precision", float64(yes.Precision.Value), 0.625)
}

func TestScoreWithNoElse(t *testing.T) {
	o := replay.Options{
		Scenario: scenarios.Options{Scenario: write(t, "s.yaml", `root: {kind: decision, id: d, when: [{question: size, enter: 1, outcome: big}],
  questions: {size: {type: score, instructions: How big, criteria: [small, medium, large]}}}`)},
		Journal: write(t, "j", `{"id":"x","huncho":"d","outcome":"big","answers":{"size":{"type":"score","score":1.2,"probabilities":{"0":0.2,"1":0.4,"2":0.4}}}}`),
		Labels:  write(t, "l", `{"id":"x","t":"2026-10-01T10:00:00Z","truth":2}`), Enter: new(1.5),
	}
	for _, o.Option = range []string{"2", "large"} {
		r := run(t, o)
		equal(t, "outcomes", r.Outcomes, map[string]int64{replay.NoOutcome: 1})
		equal(t, "Brier", float64(r.Calibration.Brier), 0.6*0.6)
	}
}

func TestRefused(t *testing.T) {
	const at = `"t":"2026-10-01T10:00:00Z",`
	journal := func(text string) func(*replay.Options) {
		return func(o *replay.Options) { o.Journal = write(t, "j", text) }
	}
	labels := func(text string) func(*replay.Options) {
		return func(o *replay.Options) { o.Labels = write(t, "l", text) }
	}
	for want, change := range map[string]func(*replay.Options){
		"j: the journal is empty":                             journal("\n"),
		"j:2: want a whole JSON object":                       journal("\n{\"huncho\":\n{}"),
		"j:1: want a whole JSON object":                       journal("id,truth"),
		"not a list":                                          journal("[\n]"),
		"at byte 7, invalid character 'x'":                    labels("{\"id\":x}\n"),
		"text goes in straight double quotes":                 labels("{'id': 1}\n"),
		"remove the Markdown code fence":                      journal("```json\n"),
		"j:1: want a whole JSON object on each line: it goes": journal("{\n}\n"),
		"it has no NaN or Infinity":                           labels("{\"id\":NaN}\n"),
		"j:1: this is not a journal's record":                 journal(`{"state": 1}`),
		`cannot be a number`:                                  journal(`{"huncho": 1}`),
		"j:1: the line is longer than the limit of 16 MiB":    journal(strings.Repeat(" ", 17<<20)),
		`no record is of the decision "rack.watch"`:           journal(line("a", "", "call", 1, "")),
		`j:1: the scenario's question "hot" has no usable`:    journal(`{"huncho":"rack.watch","outcome":"calm","answers":{}}`),
		`l:1: "t" is "yesterday"`:                             labels(firstID + `"t":"yesterday","truth":true}`),
		`l:1: a label needs "truth"`:                          labels(firstID + at + `"label":true}`),
		`l:1: a label needs the "id"`:                         labels(`{` + at + `"truth":true}`),
		`l:2: for the question "hot", the truth is "no"`:      labels(firstID + at + `"truth":true}` + "\n" + secondID + at + `"truth":"no"}`),
		"l: no label has the id":                              labels(`{"id":"x",` + at + `"truth":true}`),
		`option must say whose probability`:                   labels(firstID + at + `"truth":"fan"}`),
		`did you mean "rack.watch"?`:                          func(o *replay.Options) { o.Node = "rack.wach" },
		"enter is 90; want a probability":                     func(o *replay.Options) { o.Enter = new(90.0) },
		"above enter (0.5); give exit too":                    func(o *replay.Options) { o.Enter = new(0.5) },
		"outcome needs enter":                                 func(o *replay.Options) { o.Outcome = "alert" },
		"outcome must say whose thresholds":                   func(o *replay.Options) { o.Outcome, o.Enter = "calm", new(0.9) },
		`does not ask "cold"`:                                 func(o *replay.Options) { o.Question = "cold" },
		"option does not apply to a boolean":                  func(o *replay.Options) { o.Question, o.Option = "hot", "fan" },
		`there is no option "fans"`:                           func(o *replay.Options) { o.Option = "fans" },
		"need labels":                                         func(o *replay.Options) { o.Question, o.Labels = "hot", "" },
		`the scenario "parity" has no decision`:               func(o *replay.Options) { o.Scenario.Scenario = "parity" },
	} {
		o := sample()
		change(&o)
		if _, err := replay.Run(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRepeatsOfAStateAreOneCase(t *testing.T) {
	calibration := func(repeats int) *replay.Calibration {
		var records, labels strings.Builder
		for i := range 10 * repeats {
			records.WriteString(line("a", "", "mail", float64(5+10*(i%10))/100, fmt.Sprintf(`,"id":"d%d","stateHash":"s%d"`, i, i%10)))
			fmt.Fprintf(&labels, `{"id":"d%d","t":"2026-10-01","truth":%t}`+"\n", i, i%10 >= 5)
		}
		o := sample()
		o.Node, o.Journal, o.Labels = "rack.page", write(t, "j", records.String()), write(t, "l", labels.String())
		return run(t, o).Calibration
	}
	// Each state is alone in its bin, where a calibrated model's mean gap is 2p(1-p).
	const floor = 2 * (0.05*0.95 + 0.15*0.85 + 0.25*0.75 + 0.35*0.65 + 0.45*0.55) / 5
	for _, repeats := range []int{1, 100} {
		c := calibration(repeats)
		equal(t, "answers, cases and verdict", fmt.Sprint(c.N, c.Cases, " ", c.Verdict), fmt.Sprint(10*repeats, 10, " too few"))
		equal(t, "the floor", fmt.Sprintf("%.3f", c.ECEFloor), fmt.Sprintf("%.3f", floor))
	}
}

func TestAThresholdFromTheMocksJournalSaysSo(t *testing.T) {
	o := sample()
	equal(t, "made up, in huncho's journal", run(t, o).Thresholds[0].MadeUp, false)
	provider := regexp.MustCompile(`"provider": ?"[^"]*"`)
	o.Journal = write(t, "mock.jsonl", provider.ReplaceAllString(read(t, o.Journal), `"provider":"mock"`))
	var text strings.Builder
	if err := run(t, o).WriteText(&text); err != nil || !strings.Contains(text.String(), "made-up") {
		t.Errorf("%v:\n%s", err, &text)
	}
}
