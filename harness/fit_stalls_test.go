package harness_test

import (
	"math"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/testservers"
)

// A second attempt escapes a long tail, but not a stall that holds up every request.
func TestSecondAttemptsInAStall(t *testing.T) {
	paused, silent, slow := testservers.Outages, testservers.Outages, testservers.Outages
	paused.Pauses, silent.Silent, slow.Lag = true, true, 800*time.Millisecond
	brief := paused
	brief.Base, brief.Jitter, brief.OutageLasts = 250*time.Millisecond, 0.45, 1300*time.Millisecond
	servers := map[string]testservers.Server{"paused": paused, "briefly paused": brief, "silent": silent, "slow": slow}
	for name, server := range servers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, file := surveyed(t, server, 40)
			options := client.Options{Retry: "typesafe-sdk", Hedge: 300 * time.Millisecond, Timeout: 3 * time.Second}
			c := loadOf("parity", poisson(4, 15*time.Minute), options)
			want, got := actual(t, c, server).Calls.Latency.P95, predicted(t, c, file)
			if math.Abs(float64(got.Calls.Latency.P95/want)-1) > 0.1 || result.Profile.Range.Doubts != nil {
				t.Errorf("p95 is %v for %v, with %q extrapolated, from %q",
					got.Calls.Latency.P95, want, got.Extrapolated, result.Profile.Measured)
			}
		})
	}
}

// A server seldom stops work when its client leaves, so each hedge and timeout adds to its queue.
func TestGivingUpAtAQueue(t *testing.T) {
	t.Parallel()
	_, file := surveyed(t, testservers.Workers, 40)
	for _, options := range []client.Options{
		{Retry: "typesafe-sdk", Hedge: 300 * time.Millisecond},
		{Retry: "typesafe-sdk", Timeout: 400 * time.Millisecond},
	} {
		c := loadOf("parity", poisson(15, 2*time.Minute), options)
		c.Require = []string{"calls.p95<1.5s"}
		want, got := actual(t, c, testservers.Workers).Gates[0], predicted(t, c, file).Gates[0]
		if want.Passed || got.Passed {
			t.Errorf("with %+v, p95 is %v for %v", options, got.Value, want.Value)
		}
	}
}

// Some requests are very slow, and fewer are never answered.
func TestHangsAmongALongTail(t *testing.T) {
	t.Parallel()
	server := testservers.LongTail
	server.SlowTimes, server.HangShare = 12, 0.02
	_, file := surveyed(t, server, 20)
	c := loadOf("parity", poisson(4, 15*time.Minute), client.Options{Retry: "none", Timeout: 10 * time.Second})
	want, got := actual(t, c, server).Calls, predicted(t, c, file).Calls
	if math.Abs(float64(got.Success.Value-want.Success.Value)) > 0.01 {
		t.Errorf("success is %v for %v", got.Success.Value, want.Success.Value)
	}
	if math.Abs(float64(got.Latency.P95/want.Latency.P95)-1) > 0.1 {
		t.Errorf("p95 is %v for %v", got.Latency.P95, want.Latency.P95)
	}
}

// A short measurement may miss what happens to one request in a hundred, however long it is simulated.
func TestTailOfASurveyTooSmallToShowIt(t *testing.T) {
	t.Parallel()
	c := loadOf("parity", harness.Load{Rate: 0.4, Duration: 45 * time.Minute}, client.Options{})
	c.Require = []string{"calls.p50<1s", "calls.p99<1s", "calls.success>=99%"}
	for rate, want := range map[float64][]bool{1: {true, false, false}, 5: {true, true, true}} {
		_, file := surveyed(t, testservers.PerQuestion, rate)
		for i, g := range predicted(t, c, file).Gates {
			if g.Settled != want[i] {
				t.Errorf("after a survey at %v a second: %+v", rate, g)
			}
		}
	}
}
