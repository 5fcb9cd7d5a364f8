package stats_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/stats"
)

func TestScores(t *testing.T) {
	p := []float64{0.2, 0.5, 0.3}
	near(t, "Brier", stats.Brier(p, 0), 0.64+0.25+0.09, 1e-12)
	near(t, "ranked probability, lowest level", stats.RankedProbability(p, 0), (0.64+0.09)/2, 1e-12)
	near(t, "ranked probability, highest level", stats.RankedProbability(p, 2), (0.04+0.49)/2, 1e-12)
	near(t, "ranked probability, one level", stats.RankedProbability([]float64{1}, 0), 0, 0)
	near(t, "log loss at 0", stats.LogLoss(0), math.Log(200), 1e-12)
}

func TestEveryProbabilityLandsWhereAPersonPutsIt(t *testing.T) {
	for h := range 101 {
		for _, p := range []float64{float64(h) / 100, 1 - float64(100-h)/100, 0.01 * float64(h)} {
			var r stats.Reliability
			r.Add(p, false, 0)
			near(t, "answers in the bin", float64(r.Bin(min(h/10, 9)).N), 1, 0)
			near(t, "the ECE when always wrong", r.ECE(), p, 1e-9)
		}
	}
	var r stats.Reliability
	r.Add(0.0999, false, 0)
	near(t, "answers just under an edge", float64(r.Bin(0).N), 1, 0)
}

// simulate draws a label for each case, one by one, and gives the mean ECE and its 95th percentile.
func simulate(hundredths, repeats []int, random *rand.Rand) (mean, p95 float64) {
	errors := make([]float64, 2000)
	for draw := range errors {
		var gaps [10]float64
		var n float64
		for i, h := range hundredths {
			gap := float64(h) / 100
			if random.IntN(100) < h {
				gap--
			}
			gaps[min(h/10, 9)] += gap * float64(repeats[i])
			n += float64(repeats[i])
		}
		for _, gap := range gaps {
			errors[draw] += math.Abs(gap) / n
		}
	}
	slices.Sort(errors)
	return stat.Mean(errors, nil), errors[1899]
}

func TestFloorMatchesDrawingEachLabel(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	anywhere, sure := func() int { return random.IntN(101) }, func() int { return 100 - random.IntN(4)*random.IntN(3) }
	for name, c := range map[string]struct {
		cases, answers int
		probability    func() int
	}{
		"few": {50, 50, anywhere}, "many": {1500, 1500, anywhere}, "sure": {1000, 1000, sure},
		"repeated": {60, 1200, anywhere}, "some repeated": {200, 300, anywhere},
	} {
		hundredths, repeats := make([]int, c.cases), make([]int, c.cases)
		for i := range hundredths {
			hundredths[i] = c.probability()
		}
		var r stats.Reliability
		for i := range c.answers {
			r.Add(float64(hundredths[i%c.cases])/100, true, int64(repeats[i%c.cases]))
			repeats[i%c.cases]++
		}
		mean, p95 := r.Floor(1)
		wantMean, wantP95 := simulate(hundredths, repeats, random)
		near(t, name+": mean", mean, wantMean, 0.06*wantMean)
		near(t, name+": p95", p95, wantP95, 0.08*wantP95)
	}
}

func TestRepeatsDoNotNarrowAnInterval(t *testing.T) {
	var tally stats.Tally
	for before := range int64(7) {
		for i := range 50 {
			tally.Add(i < 48, before)
		}
	}
	near(t, "low", tally.Estimate().Low, 0.863, 0.0005)
}

func TestTemperatureMatchesADirectSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, temperature := range []float64{0.4, 1, 2, 5} {
		var fit stats.TemperatureFit
		var given []float64 // to each label
		for range 1000 {
			logit := 1.2 * random.NormFloat64()
			p, label := math.Round(100/(1+math.Exp(-logit*temperature)))/100, 0
			if random.Float64() < 1/(1+math.Exp(-logit)) {
				label = 1
			}
			both := []float64{1 - p, p}
			fit.Add(both, label)
			given = append(given, both[label])
		}
		best, least := 0.0, math.Inf(1)
		for candidate := 0.25; candidate < 8; candidate *= 1.01 {
			var loss float64
			for _, p := range given {
				loss += math.Log1p(math.Pow(max(1-p, 0.005)/max(p, 0.005), 1/candidate))
			}
			if loss < least {
				best, least = candidate, loss
			}
		}
		near(t, "temperature", fit.Temperature(), best, 0.005+0.01*best)
	}
}

func TestTemperatureAtTheEdges(t *testing.T) {
	fitted := func(label int, probabilities ...float64) float64 {
		var fit stats.TemperatureFit
		for range 1000 {
			fit.Add(probabilities, label)
		}
		return fit.Temperature()
	}
	near(t, "always wrong", fitted(0, 0, 1), stats.MaxTemperature, 0)
	near(t, "always right", fitted(1, 0.3, 0.7), stats.MinTemperature, 0)
	if !math.IsNaN(fitted(0, 0.5, 0.5)) {
		t.Error("even odds have a temperature")
	}
}

func TestACalibratedModelPassesTheLimitOneTimeInTwenty(t *testing.T) {
	if testing.Short() {
		t.Skip("draws millions of labels")
	}
	const runs = 4000
	random := rand.New(rand.NewPCG(7, 8))
	for _, cases := range []int{50, 2000} {
		alarms := 0.0
		for range runs {
			var r stats.Reliability
			for range cases {
				h := random.IntN(101)
				r.Add(float64(h)/100, random.IntN(100) < h, 0)
			}
			if _, limit := r.Floor(1); r.ECE() > limit {
				alarms++
			}
		}
		t.Logf("%v alarms on %d cases", alarms, cases)
		near(t, "the share of alarms", alarms/runs, 0.05, 3*math.Sqrt(0.05*0.95/runs))
	}
}
