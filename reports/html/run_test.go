package html_test

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/html"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/testruns"
	"github.com/jevprobe/probe/scenarios"
)

const (
	ms     = time.Millisecond
	markup = `<script>&"'`
)

var burst = testruns.Run{Calls: 50, Latency: 900 * ms, Spread: 300 * ms, FailRate: 0.34, Questions: 1}

var pages = map[string]struct {
	run   testruns.Run
	shows []string
}{
	"burst":           {burst, []string{"mock target", "simulated", "Latency of calls", "Percentiles", "Timeline of calls", "Rate and latency over time", "Retry tail", "Reliability", "Error against coverage"}},
	"an hour":         {testruns.Run{Calls: 3600, Gap: time.Second, Latency: 20 * ms, Spread: 200 * ms, FailRate: 0.2, Questions: 1, Options: 4}, []string{"sampled from 3,600", "Time since the call was due"}},
	"no call":         {testruns.Run{}, []string{"Nothing was measured"}},
	"one call":        {testruns.Run{Calls: 1, Latency: 80 * ms, Questions: 1}, []string{"1 of 1", "too few to bound"}},
	"none ok":         {testruns.Run{Calls: 20, Latency: 5 * ms, FailRate: 1, Questions: 1}, []string{"No call succeeded", "none succeeded"}},
	"none ended":      {testruns.Run{Calls: 20, Gap: ms, Unfinished: true, Questions: 1}, []string{"incomplete"}},
	"no time at all":  {testruns.Run{Calls: 20, Questions: 1}, []string{"All 20 calls"}},
	"no labels":       {testruns.Run{Calls: 20, Latency: 80 * ms, Questions: 2, Unlabelled: true}, []string{"No answer had a label"}},
	"1,000 questions": {testruns.Run{Calls: 8, Latency: ms, Spread: ms, Questions: 1000}, []string{"Of 1,000 questions, 12 are drawn"}},
	"255 options":     {testruns.Run{Calls: 600, Latency: ms, Spread: ms, Questions: 1, Options: 255}, nil},
	"markup":          {named(markup), []string{markup + "q0", markup + "o1", markup + "case", markup + "edge0", markup + "unavailable"}},
	"a formula":       {named("=cmd()"), []string{"=cmd()q0", "=cmd()o1", "=cmd()case"}},
	"long ids":        {named(strings.Repeat("W", 400)), nil},
	"not Latin":       {named("質問はとても長い名前です سؤال 🙂\u202e\x00"), []string{"質問はとても長い名前です"}},
}

func named(name string) testruns.Run {
	return testruns.Run{Calls: 60, Gap: ms, Latency: 80 * ms, Spread: 20 * ms, FailRate: 0.5, Questions: 1, Options: 3, Children: 2, Name: name}
}

func render(t testing.TB, s *reports.Summary) []byte {
	t.Helper()
	var page bytes.Buffer
	if err := html.Write(&page, s); err != nil {
		t.Fatal(err)
	}
	return page.Bytes()
}

func TestPagesInABrowser(t *testing.T) {
	b := openBrowser(t)
	for name, p := range pages {
		t.Run(name, func(t *testing.T) { b.check(t, render(t, p.run.Summary()), p.shows...) })
	}
}

func TestPagesOfRealRunsInABrowser(t *testing.T) {
	b := openBrowser(t)
	for scenario, shows := range map[string][]string{
		"parity":   {"Success of calls", "Confusion matrix"},
		"tribunal": {"Success of iterations", "Traffic through the tree"},
		"support":  {"support.escalate", "final outcome", "Most confident wrong cases"},
		"walk":     {"two visits in each iteration"},
	} {
		t.Run(scenario, func(t *testing.T) {
			result, err := harness.Run(t.Context(), harness.Config{Scenario: scenarios.Options{Scenario: scenario}, Simulate: true, Seed: 1})
			if err != nil {
				t.Fatal(err)
			}
			b.check(t, render(t, result.Summary), shows...)
		})
	}
}

// Few phones have the font by which labels are placed, and DejaVu Sans is a seventh wider.
func TestLabelsKeepApartInAnotherFont(t *testing.T) {
	page := render(t, named("a longer name for ").Summary())
	other := bytes.ReplaceAll(page, []byte("Liberation Sans,Arial,Helvetica,sans-serif"), []byte("DejaVu Sans,monospace"))
	if bytes.Equal(page, other) {
		t.Fatal("the plots name no font")
	}
	openBrowser(t).check(t, other)
}

func TestASearchShowsItsResultsOnAPhone(t *testing.T) {
	result, err := harness.Capacity(t.Context(), harness.CapacityConfig{Config: harness.Config{Simulate: true, Seed: 1,
		Scenario: scenarios.Options{Scenario: "parity"}, Require: []string{"calls.p95<1s"},
		Mock: mockgateway.Options{Profile: "direct", RequestLimit: new(10.0)}}})
	if err != nil {
		t.Fatal(err)
	}
	var page bytes.Buffer
	if err := html.WriteCapacity(&page, result.Search); err != nil {
		t.Fatal(err)
	}
	openBrowser(t).check(t, page.Bytes(), "pass", "FAIL")
}

func wantAll(t *testing.T, page []byte, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !bytes.Contains(page, []byte(part)) {
			t.Errorf("the page lacks %s", part)
		}
	}
}

func TestGatesShowWhichFailed(t *testing.T) {
	s := burst.Summary()
	s.Gates = []summary.GateResult{{Gate: "calls.p50<9s", Passed: true, Settled: true}, {Gate: "calls.p95<1ms"}}
	wantAll(t, render(t, s), `"badge bad">1 of 2 requirements met`, `"good">pass</td><td data-name="requirement">calls.p50&lt;9s`, `"bad">FAIL</td><td data-name="requirement">calls.p95&lt;1ms`)
	s.Gates = []summary.GateResult{{Gate: "calls.p50<9s", Passed: true}}
	wantAll(t, render(t, s), `"badge caution">1 of 1 requirement met as measured; cannot tell for 1`, `"caution">pass?</td>`)
}

func TestConfusionIsShadedByShareOfRow(t *testing.T) {
	s := testruns.Run{Calls: 5, Questions: 1, Options: 4}.Summary()
	s.Quality["q0"].Confusion = []summary.Confusion{{Label: 1, Pick: 1, Count: 90}, {Label: 1, Pick: 3, Count: 10}, {Label: 3, Pick: 1, Count: 7}}
	wantAll(t, render(t, s),
		`<td>o1</td><td class="n right4">90</td><td class="n wrong1">10</td>`,
		`<td>o3</td><td class="n wrong4">7</td><td class="n">0</td>`)
}

func TestLongTablesSayWhatTheyLeaveOut(t *testing.T) {
	wantAll(t, render(t, testruns.Run{Calls: 2, Questions: 250}.Summary()), "The first 200 of 250 rows")
}

func TestUsersTextIsEscaped(t *testing.T) {
	page := string(render(t, named(markup+"\x1b\u202e").Summary()))
	for _, raw := range []string{"<script", "\x1b", "\u202e"} {
		if strings.Contains(page, raw) {
			t.Errorf("the page holds %q", raw)
		}
	}
	if !strings.Contains(page, "&lt;script&gt;") {
		t.Error("the page has lost the text")
	}
}

func TestFindingLeadsAfterWarnings(t *testing.T) {
	s := burst.Summary()
	s.Warnings, s.Finding = []string{"the warning"}, "the finding"
	rest := string(render(t, s))
	for _, next := range []string{"the warning", "<h1>the finding</h1>", "<svg"} {
		var found bool
		if _, rest, found = strings.Cut(rest, next); !found {
			t.Fatalf("%q is missing or out of order", next)
		}
	}
}

func TestSameRunSamePage(t *testing.T) {
	if run := named("x"); !bytes.Equal(render(t, run.Summary()), render(t, run.Summary())) {
		t.Error("two pages of one run differ")
	}
}

func TestLargestPageIsUnder2MB(t *testing.T) {
	s := testruns.Run{
		Calls: 600, Gap: ms, Latency: ms, Spread: ms, FailRate: 0.95, Attempts: 100,
		Questions: 210, Options: 10, Children: 300, Name: strings.Repeat("&", 300),
	}.Summary()
	long := strings.Repeat("&", 5000)
	s.ShowStates(func(int64) string { return `"` + long + `"` })
	for _, q := range s.Quality {
		q.Wording = long
	}
	outage := simulate(t, harness.Config{Load: harness.Load{Rate: 20, Duration: time.Minute},
		Mock: mockgateway.Options{Faults: []string{"outage: {from: 20s, for: 20s}"}}}).Incidents[0]
	s.Incidents = slices.Repeat([]summary.Incident{outage}, 500)
	for i := 3; i < len(s.Incidents); i++ {
		s.Incidents[i].CloseUp = summary.Series{}
	}
	for _, more := range []int{0, 50, 1000} {
		s.Notes, s.Warnings = slices.Repeat([]string{long}, more), slices.Repeat([]string{long}, more)
		page := render(t, s)
		t.Log(len(page), "bytes")
		if len(page) >= 2_000_000 {
			t.Errorf("with %d long notes, the page has %d bytes", more, len(page))
		}
		if more > 0 {
			wantAll(t, page, "A part is left out here", "</html>")
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	for _, name := range []string{"burst", "an hour", "1,000 questions"} {
		b.Run(name, func(b *testing.B) {
			s := pages[name].run.Summary()
			for b.Loop() {
				if err := html.Write(io.Discard, s); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(len(render(b, s))), "page-bytes")
		})
	}
}

func TestTheHeadlineIsShort(t *testing.T) {
	long := strings.Repeat("and so on ", 12)
	for finding, want := range map[present.Finding]string{
		present.Claim("One.").Then("Two; three."):                  "<h1>One. <span>Two; three.</span></h1>",
		present.Because("One", "two;").Then("three.", "", "Four."): "<h1>One: two; <span>three. Four.</span></h1>",
		present.Because("Use it", "%s.", long):                     "<h1>Use it: <span>" + long + ".</span></h1>",
		present.Claim("Keep %s.", "v1. final; b").Then("So."):      "<h1>Keep v1. final; b. <span>So.</span></h1>",
		present.Claim("<b> --rate took 1.5 s"):                     `<h1>&lt;b&gt; <i class="whole">--rate</i> took <i class="whole">1.5 s</i></h1>`,
	} {
		s := testruns.Run{}.Summary()
		s.Finding, s.Headline = finding.String(), finding.Headline()
		wantAll(t, render(t, s), want)
	}
}

func TestDroppedIterationsLowerTheHeadlineSuccess(t *testing.T) {
	s := testruns.Run{Calls: 20, Latency: ms}.Summary()
	s.Iterations.Total, s.Iterations.Dropped, s.Iterations.Success.Value = 80, 60, 0.25
	wantAll(t, render(t, s), "<dt>Success of iterations</dt><dd>25%</dd>")
}
