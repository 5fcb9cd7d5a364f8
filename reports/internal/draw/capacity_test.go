package draw

import (
	"slices"
	"testing"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/capacity"
)

func TestEachStepHasTheOneMarkOfItsResult(t *testing.T) {
	var founded, unfounded reports.Summary
	unfounded.Unfounded = true
	for want, step := range map[string]capacity.Step{
		"step passed": {Passed: true, Verdict: stats.CannotTell, Summary: &founded},
		"step unsure": {Passed: true, Confirming: true, Verdict: stats.CannotTell, Summary: &founded},
		"step failed": {Verdict: stats.No, Summary: &founded},

		"beyond the profile: cannot tell": {Verdict: stats.CannotTell, Summary: &unfounded},
	} {
		var got []string
		for _, result := range results {
			if result.is(&step) {
				got = append(got, result.name)
			}
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want only %q", got, want)
		}
	}
}
