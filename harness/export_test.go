package harness

import (
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
)

// Against makes a simulation meet another gateway in place of the mock, such as a test server's Virtual.
func (p *Plan) Against(open func(*loop.Loop) gateway.Gateway) *Plan {
	p.standIn = open
	return p
}
