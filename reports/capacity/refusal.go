package capacity

import (
	"net/http"
	"strconv"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
)

// A refusal is the HTTP status with which a target turns load away.
type refusal string

const (
	tooManyRequests refusal = "429"
	unavailable     refusal = "503" // which nginx's limits answer by default
)

// refusalOf is the one that a run met more often.
func refusalOf(run *reports.Summary) refusal {
	if unavailable.attempts(run) > tooManyRequests.attempts(run) {
		return unavailable
	}
	return tooManyRequests
}

var refusalCauses = map[refusal]Cause{tooManyRequests: targetLimit, unavailable: targetErrors}

// attempts is the share of a run's attempts that got it.
func (r refusal) attempts(run *reports.Summary) float64 {
	return float64(run.Attempts.ByStatus[string(r)]) / float64(max(run.Attempts.Total, 1))
}

// admitted is how many did not.
func (r refusal) admitted(run *reports.Summary) float64 {
	return float64(run.Attempts.Total - run.Attempts.ByStatus[string(r)])
}

// iterations is the share of a run's iterations that it made fail.
func (r refusal) iterations(run *reports.Summary) float64 {
	for _, f := range run.Failures {
		if f.Cause == string(r) {
			return float64(f.Iterations) / float64(max(run.Iterations.Total, 1))
		}
	}
	return 0
}

// refusedMore reports whether a run met more refusals than the run at the lowest rate can explain.
// If it is that run, nothing explains them.
func refusedMore(run, light *reports.Summary) bool {
	r := refusalOf(run)
	return r.attempts(run) > maxLoss/2 && (run == light || r.attempts(run) > min(2*r.attempts(light), 0.4))
}

// showsLimit reports whether a drain step met a limit, and not the refusals that some targets give at any load.
func (r refusal) showsLimit(run, sound *reports.Summary) bool {
	if r == unavailable { // a third of attempts can get these from a target that still serves every iteration
		return r.iterations(run) > min(usual(r.iterations(sound), sound.Iterations.Total), 0.1)
	}
	return r.attempts(run) > min(usual(r.attempts(sound), sound.Attempts.Total), 0.25)
}

// usual is the highest share that is still like one seen among n.
func usual(share float64, n int64) float64 {
	return max(2*share, 0.02, stats.Proportion(share*float64(n), float64(max(n, 1))).High)
}

// refusals counts a run's attempts that got any status of failure.
func refusals(run *reports.Summary) (n int64) {
	for cause, attempts := range run.Attempts.ByStatus {
		status, _ := strconv.Atoi(cause)
		if status >= http.StatusBadRequest {
			n += attempts
		}
	}
	return n
}
