package policy_test

import (
	"strings"
	"testing"

	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/jev"
)

func TestAGaugeNamesALevelByItsNameOrNumber(t *testing.T) {
	q, err := jev.NewQuestion(jev.Score, "How angry?", "calm", "annoyed", "furious")
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]int{"calm": 0, "furious": 2, "1": 1} {
		if got, err := policy.NewGauge(q, name); got.Option != want || err != nil {
			t.Errorf("%s: got %d, %v, want %d", name, got.Option, err, want)
		}
	}
	if _, err := policy.NewGauge(q, "anoyed"); err == nil || !strings.HasSuffix(err.Error(), `did you mean "annoyed"?`) {
		t.Errorf("got %v", err)
	}
}
