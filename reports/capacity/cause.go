package capacity

import (
	"fmt"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports"
)

// A Cause is what gave way.
type Cause string

// The causes.
const (
	targetLimit   Cause = "target's rate or token limit" // where nothing tells which
	rateLimit     Cause = "target's rate limit"
	tokenLimit    Cause = "target's token limit"
	inFlightLimit Cause = "client's in-flight limit"
	slotsOrSpeed  Cause = "client's in-flight limit or the target's speed" // where both show
	retryStorm    Cause = "retries feeding on themselves"
	generator     Cause = "generator"
	targetSpeed   Cause = "target's speed"
	targetErrors  Cause = "target's errors"
)

// diagnose says what the load did to a run that failed, by setting it against
// the run at the lowest rate. It finds no cause where the two are alike.
// The highest rate below it that passed is fitted.
func diagnose(run, light *reports.Summary, fitted float64) (cause Cause, evidence string) {
	share, ms, a := present.Share.Format, present.Milliseconds.Format, run.Attempts
	usual := light.Attempts.FailureRate
	failing := a.FailureRate.Low > min(usual.High, 2*usual.Value+0.002) || run == light && a.FailureRate.Value > 0.5
	now, then := run.Calls.Parts, light.Calls.Parts
	late, queued, slower := now.Late-then.Late, now.LimitWait-then.LimitWait, now.Wire-then.Wire
	if run == light {
		late, queued = now.Late-now.Wire, now.LimitWait-now.Wire
	}
	moreAttempts, moreLoad := float64(a.PerRequest/light.Attempts.PerRequest)-1, run.Run.Load.Rate/fitted-1
	switch {
	case a.ByStatus[string(gateway.Exhausted)] > 0:
		return generator, "this machine ran out of file descriptors or ports, so the target may take more"
	case run.Generator.Distorts && late > max(queued, slower, 0):
		return generator, fmt.Sprintf("probe itself ran %s late at p99, so the target may take more",
			ms(run.Generator.Late.P99))
	// Attempts grew by far more than the load that did not fit.
	case failing && moreAttempts > min(max(0.05, 2*moreLoad), 0.5):
		return retryStorm, fmt.Sprintf("each request took %s attempts, up from %s, and %s of them failed",
			present.Ratio.Format(a.PerRequest), present.Ratio.Format(light.Attempts.PerRequest),
			share(a.FailureRate.Value))
	case failing:
		return targetErrors, fmt.Sprintf("%s of attempts failed", share(a.FailureRate.Value))
	}
	waits, slows := queued > max(slower, 0.01*now.Wire), slower > 0.1*then.Wire
	waited := fmt.Sprintf("calls waited %s on average for one of its %d slots",
		ms(now.LimitWait), run.Run.Client.MaxInFlight)
	rose := fmt.Sprintf("a call's time on the wire rose from %s to %s", ms(then.Wire), ms(now.Wire))
	switch {
	case waits && !slows:
		return inFlightLimit, fmt.Sprintf("%s, so raise %s", waited, setting.MaxInFlight)
	// Behind a target that queues, the client's limit fills too, and raising it would not help.
	case waits && now.Wire < 2.5*then.Wire:
		return slotsOrSpeed, fmt.Sprintf("%s, but %s. To tell which, search again with a higher %s",
			waited, rose, setting.MaxInFlight)
	case slows:
		return targetSpeed, rose
	}
	return "", ""
}

// rateLimited reports whether a run got more 429s than the run at the lowest rate can explain.
func rateLimited(run, light *reports.Summary) bool {
	refused := tooManyRequests.attempts(run)
	if run == light {
		return refused > 0.1
	}
	return refused > max(0.001, 2*tooManyRequests.attempts(light))
}
