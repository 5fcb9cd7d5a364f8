package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/jevprobe/probe/internal/setting"
)

const shardUnjudged = "A shard does not judge %s: probe report does, when it merges them all."

// Run is Prepare and then Plan.Run.
func Run(ctx context.Context, c Config) (*Result, error) {
	p, err := Prepare(c)
	if err != nil {
		return nil, err
	}
	return p.Run(ctx)
}

// Run fires the load and reports on it. Ending ctx stops the load.
//
// Once the load has begun there is a Result, even with an error. The error is
// nil only if the run went to its end, some call and some iteration succeeded, and
// every gate passed.
func (p *Plan) Run(ctx context.Context) (*Result, error) {
	if err := errors.Join(p.Allowed(), p.checkStart()); err != nil {
		return nil, err
	}
	s := p.newSession()
	err := s.fire(ctx)
	if s.driver == nil {
		return nil, err
	}
	gates, warnings := p.gates, s.outputs.Warnings
	if len(gates) > 0 && p.run.Shard.Count > 1 {
		// A share of the load would miss a gate on the whole, such as one on the rate.
		gates, warnings = nil, append(warnings, fmt.Sprintf(shardUnjudged, setting.Require))
	}
	result, ended := conclude(s.summary(warnings...), gates, p.config.Out)
	return result, cmp.Or(err, ended)
}
