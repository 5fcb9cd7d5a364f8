package harness

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness/internal/fit"
	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/study/survey"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/scenarios"
)

// A FitResult is a mock Profile, and how near a simulation on it comes to the target. YAML is the profile's file.
type FitResult = fit.Result

// Fit makes a mock profile from the run in a folder, or in the folders of all its shards.
func Fit(ctx context.Context, dirs ...string) (*FitResult, error) { return fit.Read(ctx, dirs...) }

// A SurveyPlan measures a target and fits a profile to it. Like a Plan, it has Estimate, Allowed and Run.
type SurveyPlan = survey.Plan

// PrepareSurvey checks c, and sends nothing. Load.Rate is the most requests in any second, and Load.Duration
// the longest that it takes, five minutes by default. A survey has its own scenario and client, and writes only
// its record in Out. If progress is set, it is called on the run's loop as each step begins.
func PrepareSurvey(c Config, progress func(StudyProgress)) (*SurveyPlan, error) {
	rate, length := c.Load.Rate, cmp.Or(c.Load.Duration, measured.SurveyLength)
	if err := load.CheckRate(setting.MaxRate, rate); err != nil {
		return nil, err
	}
	switch {
	case rate == 0:
		return nil, fmt.Errorf("a survey needs %w",
			setting.MaxRate.Errorf("as the most requests a second that it may send"))
	case length < survey.LeastLength:
		return nil, setting.Duration.Errorf("must be at least %v for a survey, not %v", survey.LeastLength, length)
	}
	c.Scenario = scenarios.Options{Scenario: "survey", Root: &scenarios.Ask{Questions: survey.Questions()[:1]}}
	c.Load, c.Require, c.Progress = Load{Rate: rate, Duration: length}, nil, nil
	c.Client = client.Options{NoBatching: true, Retry: "none", Timeout: survey.Timeout(length)}
	if err := checkRepeatable(&c); err != nil {
		return nil, err
	}
	p, err := Prepare(c)
	if err != nil {
		return nil, err
	}
	p.run.Load.Arrivals, p.searchesRate = shape.Survey, true
	p.run.Target.Profile = cmp.Or(c.Mock.Profile, p.run.Target.Profile) // a file's path, for the next survey
	return survey.Prepare(p.forStudy(), c.Out, progress), nil
}
