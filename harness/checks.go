package harness

import (
	"fmt"
	"slices"
	"time"

	"github.com/jevprobe/probe/harness/internal/output"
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

func (p *Plan) checkReplay() error {
	if p.replays && slices.ContainsFunc(p.config.outputs(), output.Observes) {
		return fmt.Errorf("%s, %s and %s describe a scenario's steps, and replayed calls have none",
			setting.Journal, setting.Trace, setting.OTLP)
	}
	return nil
}

func (p *Plan) checkOutputs() error {
	for _, o := range p.config.outputs() {
		if err := o.Check(&p.run); err != nil {
			return err
		}
	}
	return nil
}

// spareDescriptors are left for files, listeners and the runtime.
const spareDescriptors = 32

func (p *Plan) checkDescriptors() error {
	if p.run.Simulated {
		return nil
	}
	n, most := p.openingConnections(), p.mostConnections()
	if n <= most {
		return nil
	}
	return setting.Concurrency.Faultf("%d connections at once need more than the %d open files that this process "+
		"may have; use %s %d or less, or raise the limit with ulimit -n",
		n, descriptorLimit(), setting.Concurrency, most)
}

// openingConnections is how many this process needs as its load starts.
func (p *Plan) openingConnections() int64 {
	l := p.load()
	return p.limited(l.Share(l.Shape().Together()), 1)
}

// mostConnections is how many the limit on open files has room for.
func (p *Plan) mostConnections() int64 {
	most := descriptorLimit() - spareDescriptors
	if p.profile != nil {
		most /= 2 // the mock's ends are in this process too
	}
	return max(most, 1)
}
