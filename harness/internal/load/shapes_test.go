package load

import (
	"math"
	"testing"
	"time"

	vegeta "github.com/tsenart/vegeta/v12/lib"
	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/record"
)

func scheduleOf(arrivals string, rate float64, duration time.Duration) schedule {
	return Plan{Load: record.Load{Arrivals: arrivals, Rate: rate, Duration: duration}, Seed: 1}.Shape().schedule()
}

func countBefore(s schedule, end time.Duration) (n int64) {
	for s(n) < end {
		n++
	}
	return n
}

func TestConstantAgreesWithVegetasPacer(t *testing.T) {
	s, pacer := scheduleOf(shape.Constant, 250, 0), vegeta.ConstantPacer{Freq: 250, Per: time.Second}
	for i := range int64(1000) {
		// vegeta's first hit comes one interval in.
		if want, _ := pacer.Pace(0, uint64(i)); s(i+1) != want {
			t.Fatalf("iteration %d is due at %v, want %v", i+1, s(i+1), want)
		}
	}
}

func TestCountIsRateTimesDuration(t *testing.T) {
	for _, c := range []struct {
		schedule schedule
		end      time.Duration
		want     int64
	}{
		{scheduleOf(shape.Constant, 3, 0), time.Second, 3},
		{scheduleOf(shape.Constant, 0.1, 0), time.Minute, 6},
		{scheduleOf(shape.Constant, 7, 0), time.Hour, 25200},
		{scheduleOf(shape.Ramp, 100, 10*time.Second), 10 * time.Second, 500},
		{scheduleOf(shape.Ramp, 100, 10*time.Second), 5 * time.Second, 125},
	} {
		if got := countBefore(c.schedule, c.end); got != c.want {
			t.Errorf("%d iterations in %v, want %d", got, c.end, c.want)
		}
	}
}

func TestPoissonGapsAreExponential(t *testing.T) {
	s, gaps := scheduleOf(shape.Poisson, 50, 0), make([]float64, 100_000)
	for i := range gaps {
		before := s(int64(i))
		gaps[i] = (s(int64(i+1)) - before).Seconds()
	}
	if mean, sd := stat.MeanStdDev(gaps, nil); math.Abs(mean/0.02-1) > 0.01 || math.Abs(sd/0.02-1) > 0.02 {
		t.Errorf("gaps have mean %v and deviation %v, want 0.02 for both", mean, sd)
	}
	if skipping := scheduleOf(shape.Poisson, 50, 0); skipping(100_000) != s(100_000) {
		t.Error("a schedule that skips iterations differs")
	}
}
