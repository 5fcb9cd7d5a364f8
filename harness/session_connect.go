package harness

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/loop"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/transport"
)

// connect makes the session's loop and the gateway on it, starting the mock if that is the target.
func (s *session) connect(ctx context.Context) (g jev.Gateway, disconnect func(), err error) {
	if s.run.Simulated {
		s.loop = loop.NewVirtual()
		return mockgateway.New(s.loop, s.profile, s.run.Seed, s.scenario.Truth), func() {}, nil
	}
	var undo []func()
	disconnect = func() {
		for _, step := range slices.Backward(undo) {
			step()
		}
	}
	fail := func(err error) (jev.Gateway, func(), error) {
		disconnect()
		return nil, nil, fmt.Errorf("%w: %w", ErrNotStarted, err)
	}
	endpoint := s.endpoint
	if s.profile != nil {
		server, err := mockgateway.Listen("127.0.0.1:0", s.profile, s.run.Seed, s.scenario.Truth)
		if err != nil {
			return fail(err)
		}
		undo = append(undo, server.Close)
		if endpoint, err = s.config.Target.ResolveMock(server.URL()); err != nil {
			return fail(err)
		}
	}
	if s.loop, err = loop.NewReal(); err != nil {
		return fail(err)
	}
	t := transport.New(s.loop, endpoint)
	if s.profile != nil {
		t.MaxConnections = s.mostConnections()
	}
	undo = append(undo, s.loop.Close, t.Close)
	if s.config.Target.Preconnect {
		n := s.openingConnections()
		// They are opened a few dozen at a time.
		bounded, cancel := context.WithTimeout(ctx, s.settings.Timeout*time.Duration(1+n/50))
		defer cancel()
		if err := t.Preconnect(bounded, int(n)); ctx.Err() != nil {
			return fail(ErrInterrupted)
		} else if err != nil {
			return fail(err)
		}
	}
	return t, disconnect, nil
}
