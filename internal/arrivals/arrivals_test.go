package arrivals

import (
	"math"
	"testing"
	"time"

	vegeta "github.com/tsenart/vegeta/v12/lib"
	"gonum.org/v1/gonum/stat"
)

func countBefore(s Schedule, end time.Duration) (n int64) {
	for s(n) < end {
		n++
	}
	return n
}

func TestConstantAgreesWithVegetasPacer(t *testing.T) {
	s, pacer := Constant(250), vegeta.ConstantPacer{Freq: 250, Per: time.Second}
	for i := range int64(1000) {
		// vegeta's first hit comes one interval in.
		if want, _ := pacer.Pace(0, uint64(i)); s(i+1) != want {
			t.Fatalf("iteration %d is due at %v, want %v", i+1, s(i+1), want)
		}
	}
}

func TestCountIsRateTimesDuration(t *testing.T) {
	for _, c := range []struct {
		schedule Schedule
		end      time.Duration
		want     int64
	}{
		{Constant(3), time.Second, 3},
		{Constant(0.1), time.Minute, 6},
		{Constant(7), time.Hour, 25200},
		{Ramp(100, 10*time.Second), 10 * time.Second, 500},
		{Ramp(100, 10*time.Second), 5 * time.Second, 125},
	} {
		if got := countBefore(c.schedule, c.end); got != c.want {
			t.Errorf("%d iterations in %v, want %d", got, c.end, c.want)
		}
	}
}

func TestPoissonGapsAreExponential(t *testing.T) {
	s, gaps := Poisson(50, 1), make([]float64, 100_000)
	for i := range gaps {
		before := s(int64(i))
		gaps[i] = (s(int64(i+1)) - before).Seconds()
	}
	if mean, sd := stat.MeanStdDev(gaps, nil); math.Abs(mean/0.02-1) > 0.01 || math.Abs(sd/0.02-1) > 0.02 {
		t.Errorf("gaps have mean %v and deviation %v, want 0.02 for both", mean, sd)
	}
	if skipping := Poisson(50, 1); skipping(100_000) != s(100_000) {
		t.Error("a schedule that skips iterations differs")
	}
}
