package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	floorDraws = 1000
	// A bin's count of hits is drawn from a normal curve once its variance passes normalVariance.
	// Below that, its rarer outcome all but never happens more than rareLimit times.
	normalVariance = 25
	rareLimit      = 100
)

// Floor is the ECE that a perfectly calibrated model would show on this
// sample, over labels drawn from the stated probabilities, one label for each
// case. It gives the mean, and a limit that so many questions all stay under
// 95 times in 100. The same sample gets the same draws.
func (r *Reliability) Floor(questions int) (mean, limit float64) {
	key := sharedSample{*r, questions}
	floor, known := floors.Get(key)
	if !known {
		floor[0], floor[1] = r.drawFloor(questions)
		floors.Add(key, floor)
	}
	return floor[0], floor[1]
}

type sharedSample struct {
	Reliability
	questions int
}

// floors are the latest, since the variants of a comparison mostly have the same answers.
var floors, _ = lru.New[sharedSample, [2]float64](32) // only a size below 1 fails

func (r *Reliability) drawFloor(questions int) (mean, limit float64) {
	all := r.From(0)
	total := float64(all.N)
	if total == 0 {
		return math.NaN(), math.NaN()
	}
	// One seed for all samples would make the error of the draws a bias.
	random := rand.New(rand.NewPCG(uint64(all.N), uint64(math.Round(all.Stated*meanScale))))
	errors, gaps := make([]float64, floorDraws), make([]float64, floorDraws)
	for i, b := range r.Filled {
		drawGaps(gaps, r.span(i), b)
		random.Shuffle(floorDraws, func(i, j int) { gaps[i], gaps[j] = gaps[j], gaps[i] })
		floats.AddScaled(errors, float64(b.N)/total, gaps)
	}
	slices.Sort(errors)
	return tidy(floats.Sum(errors) / floorDraws), tidy(sharedLimit(errors, max(questions, 1)))
}

// sharedLimit is the value that 5% of the sorted draws pass, divided among so many questions. Where too few
// draws would lie beyond, it takes their tail as exponential, which overstates it.
func sharedLimit(draws []float64, questions int) float64 {
	const alone, resolved = floorDraws * 5 / 100, 10
	at := func(questions int) float64 { return draws[floorDraws-alone/questions] }
	if questions <= resolved {
		return at(questions)
	}
	return at(1) + (at(resolved)-at(1))*math.Log(float64(questions))/math.Log(resolved)
}

// stratum is the quantile at which a draw is made. Even steps leave less noise than random ones.
func stratum(draw int) float64 { return (float64(draw) + 0.5) / floorDraws }

var halfNormal = sync.OnceValue(func() []float64 {
	draws := make([]float64, floorDraws)
	for i := range draws {
		draws[i] = math.Sqrt2 * math.Erfinv(stratum(i))
	}
	return draws
})

// drawGaps fills gaps with draws of a bin's gap between stated and observed.
// It draws the count of hits whole, so its cost does not grow with the sample.
func drawGaps(gaps []float64, levels []level, b Bin) {
	cases := math.Round(b.Effective())
	var rare []distuv.Binomial
	var seen, given, mean, variance float64
	for _, l := range levels {
		seen += float64(l.N)
		n := math.Round(cases*seen/float64(b.N)) - given
		if n == 0 {
			continue
		}
		given += n
		d := distuv.Binomial{N: n, P: l.stated()}
		if b.Stated > 0.5 {
			d.P = 1 - d.P
		}
		if d.P > 0 {
			rare, mean, variance = append(rare, d), mean+d.Mean(), variance+d.Variance()
		}
	}
	if variance > normalVariance {
		floats.ScaleTo(gaps, math.Sqrt(variance)/cases, halfNormal())
		return
	}
	chances := sumOf(rare)
	floats.CumSum(chances, chances)
	count := 0
	for draw := range gaps {
		for count < len(chances)-1 && chances[count] < stratum(draw) {
			count++
		}
		gaps[draw] = math.Abs(float64(count)-mean) / cases
	}
}

// sumOf is the chance of each total of the binomials, up to rareLimit.
func sumOf(binomials []distuv.Binomial) []float64 {
	sum := []float64{1}
	for _, d := range binomials {
		next := make([]float64, min(len(sum)+int(d.N), rareLimit+1))
		for k := range min(int(d.N), rareLimit) + 1 {
			chance := d.Prob(float64(k))
			if chance < 1e-12 && float64(k) > d.Mean() {
				break
			}
			reach := min(len(sum), len(next)-k)
			floats.AddScaled(next[k:k+reach], chance, sum[:reach])
		}
		sum = next
	}
	return sum
}
