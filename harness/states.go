package harness

import (
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// states is nil unless the pages are to show them.
func (p *Plan) states() func(number int64) string {
	if !p.config.ShowStates {
		return nil
	}
	return p.scenario.State
}

// summary describes the run so far, with the states of its wrong cases if they are to be shown.
func (s *session) summary(warnings ...string) *reports.Summary {
	summary, first := s.fold.Summary(warnings...), s.firstInput
	if s.run.Scenario.States > 0 {
		first = 0 // inputs that repeat have their own numbers
	}
	state := s.states()
	if state != nil {
		summary.ShowStates(func(number int64) string { return state(first + number) })
	}
	return summary
}

// showStates gives a stored run's wrong cases their states, if the options ask for that.
func (o ReportOptions) showStates(s *reports.Summary) error {
	if !o.ShowStates {
		return nil
	}
	state, err := scenarios.ReadStates(o.Scenario, s.Run.Scenario)
	if err == nil {
		s.ShowStates(state)
	}
	return err
}
