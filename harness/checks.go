package harness

import (
	"time"

	"github.com/jevprobe/probe/internal/setting"
)

// checkLabels refuses to spend a run on thresholds that its inputs cannot give.
func (p *Plan) checkLabels() error {
	if p.run.MaxError > 0 && !p.scenario.HasLabels() {
		return setting.MaxError.Errorf("needs labels, and no case has one; %s says which column holds them",
			setting.Label)
	}
	return nil
}

// checkClock refuses a simulation that would start iterations for ever at one instant.
func (p *Plan) checkClock() error {
	if !p.run.Simulated || p.mostIterations() > 0 {
		return nil
	}
	calls, _ := p.bounds()
	if calls == 0 || p.profile.Instant() {
		return setting.Duration.Faultf("this simulation would never reach %s: "+
			"its iterations can take no time, so the clock cannot advance; give %s, %s or a %s above 0",
			setting.Duration, setting.Iterations, setting.Rate, setting.Latency)
	}
	return nil
}

// startGrace is how late a shard may be and still catch up with its schedule.
const startGrace = time.Second

func (p *Plan) checkStart() error {
	at := p.run.Shard.StartAt
	if !at.IsZero() && !p.run.Simulated && time.Since(at) > startGrace {
		return setting.StartAt.Errorf("passed %v ago; starting now would send all that was due since in one burst",
			time.Since(at).Round(time.Second))
	}
	return nil
}
