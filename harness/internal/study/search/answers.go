package search

import (
	"slices"

	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/reports"
)

// readsAnswers reports whether a simulation's answers may matter: to a gate, to Go code, or to a later call.
// They cannot reach a later call in a scenario that only waits and asks, side by side.
func readsAnswers(p study.Plan) bool {
	chains, working := map[string]bool{}, map[string]int{} // by path; the steps of each chain that do more than wait
	for _, n := range p.Info.Scenario.Nodes {
		chains[n.Path] = n.Kind == "chain"
		if n.Kind != "wait" && chains[n.Parent] {
			working[n.Parent]++
		}
		if working[n.Parent] > 1 || !slices.Contains([]string{"ask", "wait", "parallel", "chain"}, n.Kind) {
			return true
		}
	}
	return !p.Alongside || p.Info.MaxError != 0 || slices.ContainsFunc(p.Gates, reports.Gate.OnQuality)
}
