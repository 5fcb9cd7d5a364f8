package fit

import (
	"context"
	"fmt"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
)

// simulatedCalls is about how many calls a simulation makes. A short run is
// repeated on fresh seeds, so that the simulation adds little luck of its own.
const simulatedCalls = 10_000

// simulate plays the run's calls to the profile, with the run's load and client.
func simulate(ctx context.Context, s *sample, p *mockgateway.Profile) (Figures, error) {
	settings, err := settingsOf(s.run.Client)
	if err != nil {
		return Figures{}, fmt.Errorf("the record's client: %w", err)
	}
	scripts, err := s.scripts()
	if err != nil {
		return Figures{}, err
	}
	var t tally
	failFast := failsFast(scripts)
	for round := range uint64(1 + (simulatedCalls-1)/max(len(s.calls), 100)) {
		if err := ctx.Err(); err != nil {
			return Figures{}, err
		}
		pl := &player{sample: s, loop: loop.NewVirtual(), luck: luck.Key(s.run.Seed).For("fit").With(round), scripts: scripts, tally: &t, failFast: failFast}
		mock := mockgateway.New(pl.loop, p, uint64(pl.luck), nil)
		for range s.shards {
			pl.clients = append(pl.clients, client.New(pl.loop, mock, record.Sinks{}, settings))
		}
		pl.play()
	}
	return t.figures(), nil
}

func settingsOf(c record.Client) (client.Settings, error) {
	preset, err := client.Options{Retry: c.Retry}.Resolve("")
	if err != nil {
		return preset, err
	}
	rounds := preset.Policy.MostAttempts() / preset.Policy.Attempts
	return client.Options{
		NoBatching: !c.Batching, Window: c.Window, MaxQuestions: c.MaxQuestions,
		Retry: c.Retry, Attempts: max(c.Attempts/rounds, 1), Backoff: &c.Backoff, MaxBackoff: c.MaxBackoff, Jitter: &c.Jitter,
		MaxInFlight: &c.MaxInFlight, Timeout: c.Timeout,
	}.Resolve("")
}

// A player plays the scripts once.
type player struct {
	*sample
	loop     *loop.Loop
	luck     luck.Key
	clients  []*client.Client // one for each shard
	scripts  []*script        // those yet to start
	tally    *tally
	asked    uint64
	failFast bool
}

func (p *player) play() {
	if load := p.run.Load; load.Shape == record.ClosedLoop {
		for range min(max(load.Concurrency, 1), len(p.scripts)) {
			p.loop.At(0, p.fillSlot)
		}
	} else {
		p.arrive()
	}
	p.loop.Run()
}

func (p *player) fillSlot() {
	if len(p.scripts) > 0 {
		p.startNext(func() { p.loop.After(0, p.fillSlot) })
	}
}

func (p *player) arrive() {
	for len(p.scripts) > 0 && p.scripts[0].due <= p.loop.Now() {
		p.startNext(func() {})
	}
	if len(p.scripts) > 0 {
		p.loop.At(p.scripts[0].due, p.arrive)
	}
}
