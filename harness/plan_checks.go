package harness

import (
	"errors"
	"fmt"
	"time"

	"github.com/jevprobe/probe/record"
)

func (p *Plan) checkWarmup() error {
	l := p.run.Load
	switch {
	case l.Warmup == 0:
		return nil
	case l.Shape == record.Burst:
		return errors.New("--warmup would leave out the whole burst; it needs --rate or -c")
	case l.Duration > 0 && l.Warmup >= l.Duration:
		return fmt.Errorf("--warmup %v is part of --duration %v, and leaves nothing to measure", l.Warmup, l.Duration)
	case l.Shape == record.OpenLoop && l.Iterations > 0 && p.schedule()(l.Iterations-1) < l.Warmup:
		return fmt.Errorf("--warmup %v leaves nothing to measure: all %d iterations are due within it", l.Warmup, l.Iterations)
	case l.Shape == record.ClosedLoop && p.run.Shard.Count > 1:
		return errors.New("--warmup with --shard needs --rate: closed loops on separate machines share no schedule")
	}
	return nil
}

func (p *Plan) checkShard() error {
	s, l := p.run.Shard, p.run.Load
	switch {
	case s.Count < 0 || s.Count > record.MaxShards || s.Index < 0 || s.Index >= s.Processes():
		return fmt.Errorf("--shard %d/%d: want I/N with I from 0 to N-1, and N at most %d", s.Index, s.Count, record.MaxShards)
	case l.Shape == record.ClosedLoop && l.Concurrency < s.Count:
		return fmt.Errorf("-c %d cannot be split between %d shards; make it at least %[2]d", l.Concurrency, s.Count)
	}
	return nil
}

// checkClock refuses a simulation that would start iterations for ever at one instant.
func (p *Plan) checkClock() error {
	if l := p.run.Load; !p.run.Simulated || l.Shape != record.ClosedLoop || l.Iterations > 0 {
		return nil
	}
	if calls, _ := p.scenario.Bounds(); calls == 0 || p.profile.Instant() {
		return errors.New("this simulation would never reach --duration: its iterations can take no time, so the clock cannot advance; give -n, --rate or a --latency above 0")
	}
	return nil
}

// startGrace is how late a shard may be and still catch up with its schedule.
const startGrace = time.Second

func (p *Plan) checkStart() error {
	if at := p.run.Shard.StartAt; !at.IsZero() && !p.run.Simulated && time.Since(at) > startGrace {
		return fmt.Errorf("--start-at passed %v ago; starting now would send all that was due since in one burst", time.Since(at).Round(time.Second))
	}
	return nil
}
