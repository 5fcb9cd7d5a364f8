package harness

import (
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
)

// Against makes a simulation meet another gateway in place of the mock, such as a test server's Virtual.
func (p *Plan) Against(open func(*loop.Loop) gateway.Gateway) *Plan {
	p.config.standIn = open
	return p
}

// Against is the same for all the runs of a study or a survey.
func (c Config) Against(open func(*loop.Loop) gateway.Gateway) Config {
	c.Simulate, c.standIn = true, open
	return c
}

// PrepareTune gives a benchmark the simulations that a tuning makes.
var PrepareTune = prepareTune
