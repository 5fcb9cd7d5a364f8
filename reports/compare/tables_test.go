package compare_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/internal/gate"
)

func TestTablesLeadWithWhatIsJudgedAndDropWhatDoesNotVary(t *testing.T) {
	byP95, err := gate.ParseMetric("iterations.p95", nil)
	if err != nil {
		t.Fatal(err)
	}
	for want, c := range map[string]struct {
		other side
		by    []gate.Metric
	}{
		"variant verdict p50 p95":         {losing(200, 0), nil},
		"variant verdict p95 p50":         {losing(200, 0), []gate.Metric{byP95}},
		"variant verdict success p50 p95": {losing(200, 4), nil},
	} {
		e := evidenceOf(5, 100, 0, losing(100, 0), c.other)
		e.By = c.by
		table := compare.Judge(e).Brief(false).Tables[0]
		var names []string
		for _, column := range table.Columns {
			names = append(names, column.Name)
		}
		if got := strings.Join(names, " "); got != want || table.Chosen != 1 || table.Rows[0][1] != "baseline ← keep" {
			t.Errorf("got %q, want %q, in %+v", got, want, table)
		}
	}
}

func TestNoTwoColumnsShareANameAndSentencesAreShort(t *testing.T) {
	slow, quick := service{100, 0.3, 0.3, 0.6, 300, 1}, service{70, 0.3, 0.01, 0.9, 300, 1}
	arms := armsOf(5, 100, slow, quick)
	slow.serve(&arms[0].Repeat, 0, 5, 100)
	slow.serve(&arms[0].Fresh, 1, 5, 100)
	quick.serve(&arms[1].Fresh, 1, 5, 100)
	c := compare.Judge(compare.Evidence{Arms: arms, Rounds: 5})
	for _, table := range c.Brief(true).Tables {
		var names []string
		for _, column := range table.Columns {
			if slices.Contains(names, column.Name) {
				t.Errorf("%s has %q twice", table.Title, column.Name)
			}
			names = append(names, column.Name)
		}
	}
	for sentence := range strings.SplitSeq(c.Finding, ". ") {
		if len(strings.Fields(sentence)) > 28 {
			t.Error(sentence)
		}
	}
}
