package reports_test

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"
	"github.com/rivo/uniseg"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/wording"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var (
	owner = record.Question{Key: "owner", Type: jev.Choice, Options: []string{"billing", "technical", "account"}}
	anger = record.Question{Key: "frustration", Type: jev.Score, Options: []string{"calm", "annoyed", "angry"}}
)

func render(t *testing.T, write func(io.Writer, *reports.Summary) error, s *reports.Summary) string {
	t.Helper()
	var b bytes.Buffer
	if err := write(&b, s); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
		t.Errorf("%s differs (-want +got); -update rewrites it:\n%s", path, diff)
	}
}

func casesSummary(t *testing.T) *reports.Summary {
	r := newRig(asking(even, owner, anger), loaded(record.Load{Shape: shape.ClosedLoop, Iterations: 400, Concurrency: 8}), func(run *record.Run) {
		run.Target, run.Scenario.Name, run.Scenario.Cases = record.Target{Name: "vercel", Model: "typesafe/jev"}, "tickets", 400
	})
	for i := range 400 {
		key := luck.Key(i)
		t := try{took: time.Duration(380+i%170) * ms, status: 200, provider: 190 * ms, model: "jev-1.13"}
		if i < 8 {
			t.took, t.connect = t.took+90*ms, 90*ms
		}
		r.call(call{due: time.Duration(i/8) * 550 * ms, tries: []try{t}, state: i + 1, id: fmt.Sprintf("t-%03d", i),
			answers: []record.Answer{draw(even, key.For("a"), 1), draw(owner, key.For("b"), 3), draw(anger, key.For("c"), 0.5)}})
	}
	s := r.finish()
	gate.Check(s, gates(t, s, "calls.p95<800ms", "calls.success>=99.5%", "quality.owner.ece_excess<=0"))
	return s
}

func downSummary(t *testing.T) *reports.Summary {
	r := newRig()
	for range 50 {
		r.call(call{tries: []try{{took: ms, fault: gateway.Unreachable}}})
	}
	s := r.finish()
	gate.Check(s, gates(t, s, "calls.p99<200ms"))
	return s
}

func interruptedSummary(*testing.T) *reports.Summary {
	r := newRig(loaded(record.Load{Shape: shape.OpenLoop, Rate: 1000, Duration: time.Minute, Arrivals: "constant"}))
	for i := range time.Duration(3000) {
		if c := (call{due: i * ms, late: i * ms / 4, tries: ok(200 * ms)}); i < 2900 {
			r.call(c)
		} else {
			r.call(call{due: c.due, open: true})
		}
	}
	r.Add(record.Event{End: &record.End{At: 4 * time.Second, Stop: record.Interrupted}})
	return r.Summary()
}

func TestText(t *testing.T) {
	for name, summary := range map[string]func(*testing.T) *reports.Summary{
		"burst": func(*testing.T) *reports.Summary { return burst().finish() },
		"empty": func(*testing.T) *reports.Summary { return newRig().Summary() },
		"tree":  func(*testing.T) *reports.Summary { return tree().finish() },
		"cases": casesSummary, "down": downSummary, "interrupted": interruptedSummary,
	} {
		t.Run(name, func(t *testing.T) {
			s := summary(t)
			text := render(t, reports.WriteText, s)
			golden(t, name+".txt", text)
			for line := range strings.Lines(text) {
				if uniseg.StringWidth(line) > 100 {
					t.Errorf("wider than 100 columns: %s", line)
				}
			}
			if !json.Valid([]byte(render(t, reports.WriteJSON, s))) {
				t.Error("the JSON is not valid")
			}
			for _, table := range wording.Tables(s) {
				for _, row := range table.Rows {
					equal(t, "the cells in a row of "+table.Heading(), len(row), len(table.Columns))
				}
			}
		})
	}
}

func TestBurstFitsOneScreen(t *testing.T) {
	if lines := strings.Count(render(t, reports.WriteText, burst().finish()), "\n"); lines > 30 {
		t.Errorf("%d lines", lines)
	}
}

func TestMarkdown(t *testing.T) {
	golden(t, "cases.md", render(t, reports.WriteMarkdown, casesSummary(t)))
}

func TestEveryTable(t *testing.T) {
	var b strings.Builder
	for _, s := range []*reports.Summary{burst().finish(), casesSummary(t)} {
		for _, table := range wording.Tables(s) {
			fmt.Fprintf(&b, "== %s\n%s\n", table.Heading(), table.Text())
		}
	}
	golden(t, "tables.txt", b.String())
}

func TestJSON(t *testing.T) {
	text := render(t, reports.WriteJSON, burst().finish())
	golden(t, "burst.json", text)
	var back reports.Summary
	if err := json.Unmarshal([]byte(text), &back); err != nil {
		t.Fatal(err)
	}
	equal(t, "the JSON, read and written again", render(t, reports.WriteJSON, &back), text)
}

func TestNoSamplesIsNull(t *testing.T) {
	var got struct {
		Calls struct {
			Latency map[string]json.RawMessage `json:"latency_ms"`
		}
		Quality map[string]map[string]json.RawMessage
	}
	if err := json.Unmarshal([]byte(render(t, reports.WriteJSON, downSummary(t))), &got); err != nil {
		t.Fatal(err)
	}
	for _, key := range []string{"min", "p50", "p90", "p95", "p99", "max"} {
		equal(t, key, string(got.Calls.Latency[key]), "null")
	}
	for _, key := range []string{"accuracy", "brier", "log_loss", "ece", "ece_floor"} {
		equal(t, key, string(got.Quality["even"][key]), "null")
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const nasty = "<script>|[a](b)\x1b[2J\n# `x`\u202e"
	q := record.Question{Key: nasty, Type: jev.Choice, Options: []string{nasty, "b"}}
	r := newRig(asking(q), func(run *record.Run) {
		run.Scenario.Name, run.Scenario.Cases, run.Scenario.Notes, run.Target = nasty, 1, []string{nasty}, record.Target{Name: nasty, Model: nasty}
	})
	r.call(call{tries: ok(ms), id: nasty, answers: []record.Answer{{Question: nasty, Label: 1, Probabilities: []float64{1, 0}}}})
	r.call(call{tries: []try{{fault: nasty}}})
	s := r.Summary(nasty)
	text, markdown := render(t, reports.WriteText, s), render(t, reports.WriteMarkdown, s)
	for _, control := range []string{"\x1b", "\u202e", "\n# `"} {
		says(t, []string{text, markdown}, control, false)
	}
	for _, markup := range []string{"<script", ";|", "[a]", " `x"} {
		says(t, []string{markdown}, markup, false)
	}
	says(t, []string{markdown}, "| &lt;script&gt;\\|\\[a\\](b) \\[2J \\# \\`x\\`  |", true)
}
