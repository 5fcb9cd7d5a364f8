package casefile_test

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
)

func TestPublishedTickets(t *testing.T) {
	const stem = "../../../../shared/data/tickets"
	if _, err := os.Stat(stem + ".cases.jsonl"); err != nil {
		t.Skip("the published tickets are not here")
	}
	set, err := casefile.Load(cases.Options{Cases: stem + ".cases.jsonl", Questions: stem + ".questions.json"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][4]int{}
	for _, c := range set.Cases {
		for i, label := range c.Labels {
			if counts := got[c.Questions[i].ID]; label != jev.NoLabel {
				counts[label]++
				got[c.Questions[i].ID] = counts
			}
		}
	}
	want := map[string][4]int{"refund_requested": {53, 13}, "owner": {22, 14, 12, 11}, "frustration": {35, 15, 11}}
	if diff := cmp.Diff(want, got); diff != "" || len(set.Cases) != 66 {
		t.Errorf("%d cases, want 66; labels (-want +got):\n%s", len(set.Cases), diff)
	}
}
