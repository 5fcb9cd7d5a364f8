package harness

import (
	"github.com/jevprobe/probe/harness/internal/study/survey"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
)

// Against makes a simulation meet another gateway in place of the mock, such as a test server's Virtual.
func (p *Plan) Against(open func(*loop.Loop) gateway.Gateway) *Plan {
	p.standIn = open
	return p
}

// SurveyAgainst prepares a simulated survey of such a gateway.
func SurveyAgainst(c Config, open func(*loop.Loop) gateway.Gateway) (*SurveyPlan, error) {
	c.Simulate = true
	p, err := prepareSurvey(c)
	if err != nil {
		return nil, err
	}
	return survey.Prepare(p.Against(open).forStudy(), c.Out, nil), nil
}
