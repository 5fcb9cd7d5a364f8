package harness

import (
	"context"
	"slices"
	"time"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/mockgateway"
)

// connect makes the session's loop and the gateway on it, starting the mock if
// that is the target. Call disconnect even if it fails.
func (s *session) connect(ctx context.Context) (gateway.Gateway, error) {
	if s.run.Simulated {
		s.loop = loop.NewVirtual()
		if s.config.standIn != nil {
			return s.config.standIn(s.loop), nil
		}
		return mockgateway.New(s.loop, s.profile, s.run.Seed, s.scenario.Truth), nil
	}
	endpoint := s.endpoint
	if s.profile != nil {
		server, err := mockgateway.Listen("127.0.0.1:0", s.profile, s.run.Seed, s.scenario.Truth)
		if err != nil {
			return nil, err
		}
		s.closers = append(s.closers, server.Close)
		if endpoint, err = remote.ResolveMock(s.config.Target, server.URL()); err != nil {
			return nil, err
		}
	}
	var err error
	if s.loop, err = loop.NewReal(); err != nil {
		return nil, err
	}
	t := remote.New(s.loop, endpoint)
	s.closers = append(s.closers, s.loop.Close, t.Close)
	if s.profile != nil {
		t.MaxConnections = s.mostConnections()
	}
	if s.config.Target.Preconnect {
		err = s.preconnect(ctx, t)
	}
	return t, err
}

func (s *session) preconnect(ctx context.Context, t *remote.Transport) error {
	n := s.openingConnections()
	// They are opened a few dozen at a time.
	bounded, cancel := context.WithTimeout(ctx, s.settings.Timeout*time.Duration(1+n/50))
	defer cancel()
	err := t.Preconnect(bounded, int(n))
	if ctx.Err() != nil {
		return ErrInterrupted
	}
	return err
}

func (s *session) disconnect() {
	for _, closer := range slices.Backward(s.closers) {
		closer()
	}
}
