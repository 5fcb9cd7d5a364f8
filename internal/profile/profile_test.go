package profile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/internal/must"
)

func TestBuiltInProfilesSurviveJSON(t *testing.T) {
	if got := strings.Join(Names(), " "); got != "direct openrouter outage self-hosted vercel vercel-burst vercel-free" {
		t.Error(got)
	}
	for _, name := range Names() {
		p := must.Get(Load(name))
		if p.Name != name || p.About == "" || len(p.Measured) == 0 || len(p.Assumed) == 0 || p.Instant() {
			t.Errorf("%s: %+v", name, p)
		}
		if diff := cmp.Diff(p, must.Get(Parse("p.json", must.Get(json.Marshal(p))))); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if diff := cmp.Diff(p, FromRecord(must.Get(json.Marshal(p)))); diff != "" {
			t.Errorf("%s, from a record: %s", name, diff)
		}
	}
}

func TestProfileAsPeopleSaveIt(t *testing.T) {
	want := &Profile{
		Name:    "day",
		Latency: Latency{Median: Duration(1500 * time.Millisecond)},
		Faults:  []Fault{{CutOff: &CutOff{Rate: 0.25}}, {Outage: &Outage{}}},
	}
	for _, text := range []string{
		"latency: {median: 1.5s}\nfaults:\n  - cut_off: {rate: 0.25}\n  - outage: {}\n",
		"\ufeff# A bad day\r\n\r\nLatency:\r\n  Median: 1500 ms\r\nANSWERS:\r\nfaults:\r\n- Cut-Off:\r\n    rate: 25%\r\n\r\n- outage:\r\n",
		`{"latency": {"median": "1.5s"}, "faults": [{"cutOff": {"rate": "0.25"}}, {"outage": null}]}`,
	} {
		path := filepath.Join(t.TempDir(), "day.yaml")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := Load(path)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%q: %v %s", text, err, diff)
		}
	}
}

func TestBadProfiles(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "p.yaml: the file is empty",
		"- direct":                          "p.yaml:1: want an object",
		"name: a\nlatancy: {}":              `p.yaml:2: unknown key "latancy"; did you mean "latency"?`,
		"latency:\n  median: 200":           `p.yaml:2: "median" is 200; want a time with its unit`,
		"latency:\n  median: 9000h":         `p.yaml:2: "median" is "9000h"; want at most 1000h`,
		"\nlatency:\n  sigma: 0.2":          `p.yaml:2: "median" is missing`,
		"latency: {median: 1s, sigma: 22}":  "sigma is above 3",
		"latency: {median: 1s, sigma: -1}":  "want a number of 0 or more",
		"answers:\n  accuracy: 90":          `p.yaml:2: "accuracy" is 90; want a share from 0 to 1`,
		"answers:\n  temperature: 0":        `p.yaml:2: "temperature" is 0; want more than 0`,
		"faults:\n- hangs: {rate: 1}":       `p.yaml:2: unknown key "hangs"; did you mean "hang"?`,
		"faults:\n- errors: {}":             `p.yaml:2: "rate" is missing`,
		"faults:\n- errors: {status: 529}":  `p.yaml:2: "rate" is missing`,
		"faults:\n- hang:":                  `p.yaml:2: "rate" is missing`,
		"faults:\n- hang:\n  rate: 1":       `p.yaml:3: unknown key "rate"`,
		"faults:\n- outage:\n  cache:":      "each entry of faults names one fault",
		"faults:\n- outage: {status: 200}":  "p.yaml:2: the status is 200; want 400 to 599",
		"faults:\n- rate_limit: {per: 1s}":  "p.yaml:2: a rate_limit needs requests, tokens or both",
		"faults:\n- capacity: {slots: 1.5}": "want a whole number",
		`name: "a\e[2J"`:                    "has a control character",
		"latency: {median: 1s, load: [{in_flight: 9, median: 2s}, {in_flight: 4, median: 3s}]}": "must rise in in_flight",
	} {
		if _, err := Parse("p.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
