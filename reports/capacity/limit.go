package capacity

import (
	"cmp"
	"fmt"
	"time"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/reports"
)

// diagnoseLimit explains a run's 429s. It gives both rates, since a 429 does not say which of them is limited.
func diagnoseLimit(run *reports.Summary) (cause Cause, evidence string) {
	var answered, seconds reports.Figure
	for _, p := range run.Series.Points {
		if p.Start+run.Series.Step <= run.Run.Load.Duration {
			answered, seconds = answered+reports.Figure(p.Attempts-p.FailedAttempts), seconds+reports.Figure(run.Series.Step.Seconds())
		}
	}
	tokens := run.CostPer1000 / 1000 * reports.Figure(run.Calls.Total) / reports.Figure(jev.Cost(float64(max(run.Attempts.ByStatus["200"], 1))))
	text := fmt.Sprintf("%s of attempts got a 429, while %s requests and %s input tokens a second went through", reports.Share.Format(reports.Figure(refusals(run))),
		reports.Ratio.Format(answered/seconds), reports.Count.Format(tokens*answered/seconds))
	if run.Attempts.PerRequest > 1.2 {
		text += fmt.Sprintf(", and retries multiplied the load by %s", reports.Ratio.Format(run.Attempts.PerRequest))
	}
	return tightestLimit(run.Run.Target.ProfileSpec, float64(tokens)), text
}

// tightestLimit is the limit of a mock's profile that lets the fewest requests of so many tokens through.
func tightestLimit(profile []byte, tokens float64) Cause {
	var spec struct {
		Faults []struct {
			RateLimit struct {
				Requests float64 `json:"requests"`
				Tokens   float64 `json:"tokens"`
				Per      string  `json:"per"`
			} `json:"rate_limit"`
		} `json:"faults"`
	}
	if json.Unmarshal(profile, &spec) != nil {
		return TargetLimit // a real target has no profile
	}
	cause, fewest := TargetLimit, 0.0
	for _, fault := range spec.Faults {
		limit := fault.RateLimit
		per, err := time.ParseDuration(cmp.Or(limit.Per, "1s"))
		if err != nil {
			return TargetLimit
		}
		consider := func(kind Cause, requests float64) {
			if rate := requests / per.Seconds(); rate > 0 && (fewest == 0 || rate < fewest) {
				cause, fewest = kind, rate
			}
		}
		consider(RateLimit, limit.Requests)
		consider(TokenLimit, limit.Tokens/tokens)
	}
	return cause
}
