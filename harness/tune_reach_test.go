package harness_test

import (
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/study/tuning"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/record"
)

// transcript keeps a run's events, but for the first, which holds its settings.
type transcript []record.Event

func (t *transcript) Add(e record.Event) {
	if e.Run == nil {
		*t = append(*t, e.Clone())
	}
}

func TestSettingsThatATuningTakesAsAlikeGiveTheSameEvents(t *testing.T) {
	t.Parallel()
	draw := rand.New(rand.NewPCG(1, 1))
	for _, preset := range []string{"jevchain", "ai-sdk-outer"} {
		for _, failRate := range []float64{0, 0.05, 0.3} {
			c := on(preset, toTune("parity", 10, "calls.p95<1s"))
			c.Load.Duration, c.Mock.FailRate = 3*time.Second, &failRate
			plan, err := harness.PrepareTune(harness.TuneConfig{Config: c})
			if err != nil {
				t.Fatal(err)
			}
			runs, alike := make([]tuning.Run, 150), 0
			for i := range runs {
				s := plan.Info.Client
				s.Attempts, s.MaxInFlight = s.Attempts/3*(1+draw.IntN(4)), 3*draw.IntN(4)
				s.Backoff = time.Duration(1+draw.IntN(2)) * 100 * time.Millisecond
				s.Timeout = time.Duration(1+draw.IntN(4)) * 250 * time.Millisecond
				s.Hedge = time.Duration(draw.IntN(4)) * 200 * time.Millisecond
				runs[i] = tuning.Run{Client: s, Seed: 1, Sink: new(transcript), Reach: new(dispatch.Reach)}
				if err := plan.Simulate(t.Context(), runs[i]); err != nil {
					t.Fatal(err)
				}
				for _, earlier := range runs[:i] {
					if earlier.Client == s || !earlier.Reach.Alike(earlier.Client, s) {
						continue
					}
					alike++
					if !reflect.DeepEqual(earlier.Sink, runs[i].Sink) {
						t.Fatalf("with %v failing, these differ:\n%+v\n%+v", failRate, earlier.Client, s)
					}
				}
			}
			if alike == 0 {
				t.Errorf("%s with %v failing: no settings were alike", preset, failRate)
			}
		}
	}
}
