package profile

import (
	"math"
	"testing"
)

// Two in ten seconds, asked for at 1, 4, 5, 10.5, 11.5 and 12 s.
func TestAllowanceWaits(t *testing.T) {
	for kind, want := range map[LimitKind][]float64{
		Bucket:  {0, 0, 1, 0, 0, 4},
		Sliding: {0, 0, 6, 0.5, 0, 2},
		Fixed:   {0, 0, 5, 0, 0, 8},
		Renewed: {0, 0, 6, 0.5, 0, 0},
	} {
		a := Allowance{Kind: kind, Size: 2, Period: 10}
		for i, now := range []float64{1, 4, 5, 10.5, 11.5, 12} {
			got := a.Wait(now, 1)
			if math.Abs(got-want[i]) > 1e-6 {
				t.Errorf("%s at %v: waits %v, want %v", kind, now, got, want[i])
			}
			if got == 0 {
				a.Spend(now, 1)
			}
		}
	}
}

func TestBadMechanicsAreRefused(t *testing.T) {
	for _, text := range []string{
		"faults: [rate_limit: {requests: 1, kind: leaky}]",
		"faults: [errors: {rate: 1, bunches: {lasts: 0s, apart: 0s}}]",
		"faults: [cold_start: {time: 1s, idle: 1s, of: pod}]",
		"latency: {median: 1s, shape: [{share: 0.9, times: 2}, {share: 0.5, times: 3}]}",
		"latency: {median: 1s, shape: [{share: 1, times: 2}]}",
	} {
		if _, err := Parse("p.yaml", []byte(text)); err == nil {
			t.Errorf("%s was taken", text)
		}
	}
}
