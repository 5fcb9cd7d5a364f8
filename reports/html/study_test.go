package html_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/internal/testruns"
	"github.com/jevprobe/probe/scenarios"
)

func pageIn(t *testing.T, dir ...string) []byte {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(append(dir, "report.html")...))
	if err != nil {
		t.Fatal(err)
	}
	return page
}

// follow clicks a link, and wants the page that it opens to have a title that starts so.
func (b *browser) follow(t *testing.T, link, title string) {
	t.Helper()
	address, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](fmt.Sprintf("document.querySelector(%q).href", link)))
	if err == nil {
		err = chromedp.Do(b.ctx, chromedp.Navigate(address))
	}
	if err != nil {
		t.Fatal(err)
	}
	got, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.title"))
	if err != nil || !strings.HasPrefix(got, title) {
		t.Errorf("%s leads to %q, want %q: %v", link, got, title, err)
	}
}

func TestStudiesLeadToTheirPartsAndBackInABrowser(t *testing.T) {
	base := harness.Config{Simulate: true, Seed: 1, Load: harness.Load{Iterations: 10}, ShowStates: true}
	compared, err := harness.Compare(t.Context(), harness.CompareConfig{
		Variants: harness.Windows(base, 5*ms, 50*ms), Rounds: 3, Judging: harness.Judging{Out: t.TempDir()},
	})
	if err != nil {
		t.Fatal(err)
	}
	step := harness.Config{Simulate: true, Seed: 1, Require: []string{"calls.p95<800ms"}, Out: t.TempDir()}
	step.Load.Rate = 2
	searched, err := harness.Capacity(t.Context(), harness.CapacityConfig{Config: step, MaxRate: 4})
	if err != nil {
		t.Fatal(err)
	}
	b := openBrowser(t)
	b.check(t, pageIn(t, compared.Dir), "Use batch-window 50ms.", "better ← use")
	b.check(t, pageIn(t, compared.Dir, "variant-3"), "Back to the study", "3 rounds of batch-window=50ms", "Wrong cases")
	b.check(t, pageIn(t, searched.Dir), "confirmed ← use")
	for dir, titles := range map[string][2]string{
		compared.Dir: {"batch-window=50ms: stagger", "Varying batch-window"},
		searched.Dir: {fmt.Sprintf("step %d, at 4/s", len(searched.Steps)), "Capacity of"},
	} {
		if err := chromedp.Do(b.ctx, chromedp.Navigate(addressOf(filepath.Join(dir, "report.html")))); err != nil {
			t.Fatal(err)
		}
		b.follow(t, "tr.chosen a", titles[0])
		b.follow(t, ".back a", titles[1])
	}
}

var quote = regexp.MustCompile(`<bdi>([^<]*)</bdi></b> ([^<]*)</dt><dd dir="auto">([^<]*)</dd>`)

func accuracies(base harness.Config) (variants []harness.Variant) {
	for _, accuracy := range []float64{0.95, 0.6} {
		base.Mock = mockgateway.Options{Profile: "direct", Accuracy: &accuracy}
		settings := []compare.Setting{{Flag: "accuracy", Value: fmt.Sprint(accuracy)}}
		variants = append(variants, harness.Variant{Settings: settings, Config: base})
	}
	return variants
}

// Parity's label follows from the number in its state, so a case that is given another's text shows.
func TestMadeUpCasesHaveTheirOwnStatesInEveryRound(t *testing.T) {
	base := harness.Config{Simulate: true, Seed: 1, ShowStates: true, Scenario: scenarios.Options{Scenario: "parity"}}
	base.Load = harness.Load{Rate: 3, Duration: 2 * time.Second, Arrivals: harness.Poisson}
	result, err := harness.Compare(t.Context(),
		harness.CompareConfig{Variants: accuracies(base), Rounds: 12, Judging: harness.Judging{Out: t.TempDir()}})
	if err != nil {
		t.Fatal(err)
	}
	number, checked := regexp.MustCompile(`(?m)^n: \d*(\d)$`), 0
	for _, dir := range []string{".", "variant-2"} {
		for _, q := range quote.FindAllStringSubmatch(string(pageIn(t, result.Dir, dir)), -1) {
			digit := number.FindStringSubmatch(q[3])
			if digit == nil {
				continue // a question
			}
			checked++
			if label := fmt.Sprintf("Labelled “%v”", strings.ContainsAny(digit[1], "02468")); !strings.Contains(q[2], label) {
				t.Errorf("in %s: %q", dir, q[1:])
			}
		}
	}
	if checked < 20 {
		t.Errorf("only %d cases are shown", checked)
	}
}

func TestListedCasesHaveTheirOwnStatesAsTextInABrowser(t *testing.T) {
	var file strings.Builder
	for i := range 60 {
		n := i - i%7/6 // some repeat the one before
		fmt.Fprintf(&file, `{"id": "c%d", "state": {"of": "c%[1]d", "text": %q}, "labels": {"even": %v}}`+"\n",
			n, markup, n%2 == 0)
	}
	path := filepath.Join(t.TempDir(), "cases.jsonl")
	if err := os.WriteFile(path, []byte(file.String()), 0o600); err != nil {
		t.Fatal(err)
	}
	base := harness.Config{Simulate: true, Seed: 1, ShowStates: true}
	base.Scenario = scenarios.Options{Scenario: "parity", Cases: cases.Options{Cases: path}}
	result, err := harness.Compare(t.Context(),
		harness.CompareConfig{Variants: accuracies(base), Rounds: 2, Judging: harness.Judging{Out: t.TempDir()}})
	if err != nil {
		t.Fatal(err)
	}
	b := openBrowser(t)
	for _, dir := range []string{".", "variant-2"} {
		page := pageIn(t, result.Dir, dir)
		b.check(t, page, "text: "+markup)
		for _, q := range quote.FindAllStringSubmatch(string(page), -1) {
			if strings.HasPrefix(q[1], "c") && !strings.HasPrefix(q[3], "of: "+q[1]+"\n") {
				t.Errorf("in %s: %q", dir, q[1:])
			}
		}
	}
}

func TestStatesAndWordingsAddLittleToAPage(t *testing.T) {
	s := testruns.Run{Calls: 200, Gap: ms, Latency: ms, Questions: 20, Options: 3}.Summary()
	before, long := len(render(t, s)), strings.Repeat("&", 100_000)
	s.ShowStates(func(int64) string { return `"` + long + `"` })
	for _, q := range s.Quality {
		q.Wording = long
	}
	if added := len(render(t, s)) - before; added < 50_000 || added > 200_000 {
		t.Errorf("they add %d bytes", added)
	}
}

func TestAnInfinitePercentileIsNotDrawnAsTheBest(t *testing.T) {
	var variants []harness.Variant
	for _, retry := range []string{"none", "huncho"} {
		c := harness.Config{Simulate: true, Seed: 1, Scenario: scenarios.Options{Scenario: "parity"}}
		c.Client.Retry = retry
		variants = append(variants, harness.Variant{Settings: []compare.Setting{{Flag: "retry", Value: retry}}, Config: c})
	}
	result, err := harness.Compare(t.Context(),
		harness.CompareConfig{Variants: variants, Rounds: 3, Judging: harness.Judging{Out: t.TempDir()}})
	if err != nil {
		t.Fatal(err)
	}
	page := pageIn(t, result.Dir)
	openBrowser(t).check(t, page, "A stem that meets the top has no end")
	_, plot, _ := strings.Cut(string(page), "<h4>p95 by retry</h4>")
	plot, _, _ = strings.Cut(plot, "</svg>")
	x := func(label string) (at float64) {
		_, _ = fmt.Sscan(regexp.MustCompile(`<text x="([\d.]+)"[^>]*>` + label + `<`).FindStringSubmatch(plot)[1], &at)
		return at
	}
	if x("∞") <= x(`\d\.\d\d s`) {
		t.Errorf("the infinite bar is the shorter:\n%s", plot)
	}
	if strings.Contains(string(page), "marked *") {
		t.Error("a note explains a mark that no change has")
	}
}
