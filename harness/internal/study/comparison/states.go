package comparison

import (
	"cmp"
	"slices"

	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/scenarios"
)

// statesOf finds the inputs of a variant, whose rounds start stride inputs apart. It is nil if none are shown.
func statesOf(state func(number int64) string, stride int64) func(round int, number int64) string {
	if state == nil {
		return nil
	}
	return func(round int, number int64) string { return state(int64(max(round-1, 0))*stride + number) }
}

// readStates gives the case file's states to the stored arms that ran on it, of which there must be one.
func (j Judging) readStates(arms []*compare.Arm) error {
	if err := study.CheckStates(j.ShowStates, j.Scenario); err != nil || !j.ShowStates {
		return err
	}
	var refusal error
	read := map[string]func(int64) string{} // by the inputs' digest
	for _, arm := range arms {
		if !begun(arm) {
			continue
		}
		ran := arm.Rounds.Run().Scenario
		key := ran.Inputs + ran.StateList
		if _, ok := read[key]; !ok {
			state, err := scenarios.ReadStates(j.Scenario, ran)
			read[key], refusal = state, cmp.Or(refusal, err)
		}
		arm.States = statesOf(read[key], 0)
	}
	if slices.ContainsFunc(arms, func(arm *compare.Arm) bool { return arm.States != nil }) {
		return nil
	}
	return refusal
}
