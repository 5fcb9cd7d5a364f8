package scenarios_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

func TestBaseRatesFollowTheLabels(t *testing.T) {
	even, err := jev.NewQuestion(jev.Boolean, "Is the number even?")
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "cases.jsonl")
	row := func(labels string) string { return `{"state":"s","labels":{` + labels + "}}\n" }
	rows := strings.Repeat(row(`"even":true`), 200) + strings.Repeat(row(`"even":false`), 800) + strings.Repeat(row(""), 500)
	if err := os.WriteFile(file, []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	for want, o := range map[float64]scenarios.Options{0.5: {}, 0.2: {Scenario: "parity", Cases: cases.Options{Cases: file}}} {
		s, err := scenarios.Load(o)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.BaseRates(); len(got) != 1 || math.Abs(got[even.Digest]-want) > 0.002 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
