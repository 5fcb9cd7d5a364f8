package fit

import (
	"context"
	"fmt"
	"time"

	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
)

// simulatedCalls is about how many calls a simulation makes. A short run is
// repeated on fresh seeds, so that the simulation adds little luck of its own.
const simulatedCalls = 10_000

// simulate plays the run's calls to the profile, with the run's load and client.
func simulate(ctx context.Context, s *sample, p *profile.Profile) (Figures, error) {
	if s.run.Capture != nil {
		return Figures{}, fmt.Errorf("a capture cannot be fitted: play it at the target with %s, and fit that run",
			setting.Traffic)
	}
	if err := dispatch.Check(s.run.Client); err != nil {
		return Figures{}, fmt.Errorf("the record's client: %w", err)
	}
	scripts, err := s.scripts()
	if err != nil {
		return Figures{}, err
	}
	var t tally
	config := dispatch.Config{Settings: s.run.Client}
	failFast := failsFast(scripts)
	for round := range uint64(1 + (simulatedCalls-1)/max(len(s.calls), 100)) {
		if err := ctx.Err(); err != nil {
			return Figures{}, err
		}
		key := luck.Key(s.run.Seed).For("fit").With(round)
		pl := &player{sample: s, loop: loop.NewVirtual(), luck: key, scripts: scripts, tally: &t, failFast: failFast}
		mock := mockgateway.New(pl.loop, p, uint64(pl.luck), nil)
		for range s.shards {
			pl.clients = append(pl.clients, dispatch.New(pl.loop, mock, record.Observer(record.Sinks{}), config))
		}
		pl.play()
	}
	return t.figures(), nil
}

// A player plays the scripts once.
type player struct {
	*sample
	loop     *loop.Loop
	driver   *load.Driver
	luck     luck.Key
	clients  []*dispatch.Client // one for each shard
	scripts  []*script
	tally    *tally
	asked    uint64
	failFast bool
}

// play starts the scripts as the run started its iterations: in as many slots, or at the same times.
func (p *player) play() {
	l := record.Load{Shape: p.run.Load.Shape, Iterations: int64(len(p.scripts))}
	var instants []time.Duration
	if l.Closed() {
		l.Concurrency = min(max(p.run.Load.Concurrency, 1), len(p.scripts))
	} else {
		l.Shape, l.Arrivals = shape.OpenLoop, shape.Replay
		for _, sc := range p.scripts {
			instants = append(instants, sc.due)
		}
	}
	p.driver = load.NewDriver(p.loop, record.Sinks{}, load.Plan{Load: l, Instants: instants}, p.start)
	p.loop.Run()
}
