package load

import (
	"cmp"
	"time"

	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
)

// A Plan is a load with all else that its times depend on.
type Plan struct {
	record.Load
	Seed     uint64
	Shard    record.Shard
	Instants []time.Duration  // those that a replay follows, in order
	Source   *traffic.Traffic // what Traffic names
	Stream   *traffic.Stream  // its arrivals, once a run has begun
	// Room is the most iterations of the scenario that fit in memory at once, or 0 for MaxUnfinished.
	Room int
}

// Share is how many of n things, dealt out in turn, fall to the plan's shard.
func (p Plan) Share(n int64) int64 {
	count := int64(p.Shard.Processes())
	return (n + count - 1 - int64(p.Shard.Index)) / count
}

// Check refuses a warm-up or a shard that does not suit the load, and a load that does not fit in memory.
func (p Plan) Check() error { return cmp.Or(p.checkWarmup(), p.checkShard(), p.checkRoom()) }

// capped is n, or Iterations if that is set and less.
func (p Plan) capped(n int64) int64 { return min(n, cmp.Or(p.Iterations, n)) }

func (p Plan) mostUnfinished() int { return min(cmp.Or(p.Room, MaxUnfinished), MaxUnfinished) }

func (p Plan) checkRoom() error {
	name, atOnce := setting.Concurrency, min(int64(p.Concurrency), cmp.Or(p.Iterations, MaxUnfinished))
	if p.AtOnce() {
		name, atOnce = setting.Iterations, p.Iterations
	}
	if p.Shard.Exists() && p.Share(atOnce) > int64(p.mostUnfinished()) {
		return name.Errorf("%d would have too many calls under way: memory holds %d iterations of this scenario at once; "+
			"give %s %[2]d or less, or a %[4]s", atOnce, p.mostUnfinished(), setting.Concurrency, setting.Rate)
	}
	return nil
}

func (p Plan) checkWarmup() error {
	switch {
	case p.Warmup == 0:
		return nil
	case p.AtOnce():
		return setting.Warmup.Errorf("would leave out the whole burst; it needs %s or %s",
			setting.Rate, setting.Concurrency)
	case p.Duration > 0 && p.Warmup >= p.Duration:
		return setting.Warmup.Errorf("%v is part of %s %v, and leaves nothing to measure",
			p.Warmup, setting.Duration, p.Duration)
	case p.Closed() && p.Shard.Count > 1:
		return setting.Warmup.Errorf("with %s needs %s: closed loops on separate machines share no schedule",
			setting.Shard, setting.Rate)
	case p.Closed() || p.Iterations == 0:
		return nil
	case p.allBefore(p.Warmup):
		return setting.Warmup.Errorf("%v leaves nothing to measure: all %d iterations are due within it",
			p.Warmup, p.Iterations)
	}
	return nil
}

func (p Plan) checkShard() error {
	s := p.Shard
	switch {
	case !s.Exists():
		return setting.Shard.Errorf("%d/%d: want I/N with I from 0 to N-1, and N at most %d",
			s.Index, s.Count, record.MaxShards)
	case p.Closed() && p.Concurrency < s.Count:
		return setting.Concurrency.Errorf("%d cannot be split between %d shards; make it at least %[2]d",
			p.Concurrency, s.Count)
	}
	return nil
}
