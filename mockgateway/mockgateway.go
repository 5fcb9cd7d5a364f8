// Package mockgateway stands in for a Jev gateway. One model, shaped by a
// profile, decides how long each attempt takes, whether it fails and what it
// answers. A simulation calls the model directly; a Server puts it behind HTTP.
//
// It understands no question. It is told the right answers, and gives them
// with a stated accuracy and a stated miscalibration.
package mockgateway

import (
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway/internal/model"
	"github.com/jevprobe/probe/mockgateway/internal/server"
)

// A Profile is how the mock behaves. Options.Resolve makes one.
type Profile = profile.Profile

// A Truth gives the right answer to a question about a state, as an index of
// q.Options, or jev.NoLabel. It should know questions by their Digest: ids
// change when calls are merged.
type Truth func(state jev.State, q *jev.Question) (label int)

// New returns the mock with no HTTP in between, for a simulation on l. The truth may be nil.
func New(l *loop.Loop, p *Profile, seed uint64, truth Truth) gateway.Gateway {
	return model.New(l, p, seed, truth)
}

// A Server is the mock over HTTP/1.1, on every wire. It takes any key, or none. Its methods are:
//
//   - URL(), its base: http://host:port.
//   - Counts(), a snapshot. An attempt's outcome is in it before the client has the reply.
//   - Shutdown(ctx), which takes no more requests, and lets those in flight end until ctx is done.
//   - Close(), which ends every connection at once.
type Server = server.Server

// Counts are what a Server has served: Connections, Attempts, InFlight, ByOutcome, ByWire, Questions and InputTokens.
type Counts = server.Counts

// Listen serves p at addr, such as "127.0.0.1:0", until Close. The truth may be nil.
func Listen(addr string, p *Profile, seed uint64, truth Truth) (*Server, error) {
	if err := p.Check(); err != nil {
		return nil, err
	}
	limits := server.Limits{Timeout: 5 * time.Second, BodyBytes: 256 << 20}
	return server.Listen(addr, limits, func(l *loop.Loop) *model.Model { return model.New(l, p, seed, truth) })
}
