package stats

import (
	"math"
	"slices"
)

// A Count is hits among trials, in one step of a series.
type Count struct{ Hits, Trials float64 }

// An Episode is the steps from From up to To.
type Episode struct{ From, To int }

const (
	// leastClumping is how many trials are taken to share a fate, beyond those known to: a queue's refusals come
	// in runs, which a short series cannot measure.
	leastClumping = 4
	leastOdds     = 3    // an episode multiplies the odds of a hit by at least this
	leastUsual    = 0.25 // the share of trials outside episodes, without which nothing is usual
)

// episodeRises are how far an episode takes the chance of a hit, from the usual one towards 1.
var episodeRises = []float64{0.05, 0.2, 0.5, 0.95}

// Episodes finds where hits are surely more common than in the rest. So many trials are known to share a fate.
// What is usual, and how much that varies, are measured in turn from the steps that no episode holds.
// clumping is how many trials it counted as one in the end.
func Episodes(steps []Count, sharing float64) (episodes []Episode, clumping float64) {
	raised, clumping := make([]bool, len(steps)), leastClumping*sharing
	all := sumOutside(steps, raised)
	if all.Hits == 0 {
		return nil, clumping
	}
	usual := calmest(steps, leastUsual*all.Trials) // going by the whole would find only the worst of a long episode
	for range 3 {
		price := clumping * math.Log(float64(len(steps))/falseAlarm)
		raised = LikeliestRaised(steps, (usual.Hits+0.5)/(usual.Trials+1), price, episodeRises...)
		usual = sumOutside(steps, raised)
		if usual.Trials < leastUsual*all.Trials {
			return nil, clumping
		}
		clumping = leastClumping * max(sharing, dispersion(steps, raised, usual))
	}
	for i := range steps {
		switch {
		case !raised[i]:
		case i > 0 && raised[i-1]:
			episodes[len(episodes)-1].To++
		default:
			episodes = append(episodes, Episode{i, i + 1})
		}
	}
	return episodes, clumping
}

// calmest is the run of steps with the lowest share of hits, among those that just hold so many trials.
func calmest(steps []Count, trials float64) Count {
	best, sum, from := Count{1, 0}, Count{}, 0
	for _, s := range steps {
		sum.Hits, sum.Trials = sum.Hits+s.Hits, sum.Trials+s.Trials
		for ; sum.Trials-steps[from].Trials >= trials; from++ {
			sum.Hits, sum.Trials = sum.Hits-steps[from].Hits, sum.Trials-steps[from].Trials
		}
		if sum.Trials >= trials && sum.Hits*best.Trials < best.Hits*sum.Trials {
			best = sum
		}
	}
	return best
}

func sumOutside(steps []Count, raised []bool) (sum Count) {
	for i, s := range steps {
		if !raised[i] {
			sum.Hits, sum.Trials = sum.Hits+s.Hits, sum.Trials+s.Trials
		}
	}
	return sum
}

// dispersion is how many times more the usual steps vary than independent trials would, in blocks of the worst width.
func dispersion(steps []Count, raised []bool, usual Count) (worst float64) {
	share := usual.Hits / usual.Trials
	if share == 0 || share == 1 {
		return 0
	}
	for width := 1; width <= 16 && width*fewestStretches <= len(steps); width *= 4 {
		var squares float64
		for from := 0; from < len(steps); from += width {
			block := sumOutside(steps[from:min(from+width, len(steps))], raised[from:])
			excess := block.Hits - share*block.Trials
			squares += excess * excess
		}
		worst = max(worst, squares/(usual.Trials*share*(1-share)))
	}
	return worst
}

// LikeliestRaised gives each step the usual chance of a hit or a raised one, by Viterbi's algorithm. To enter a raised
// one has a price in log likelihood, which chance alone can seldom pay.
func LikeliestRaised(steps []Count, usual, price float64, rises ...float64) []bool {
	type state struct{ hit, miss, score float64 } // the first two are log likelihoods, against the usual
	states := []state{{}}
	for _, rise := range rises {
		chance := usual + rise*(1-usual)
		hit, miss := math.Log(chance/usual), math.Log(1-rise)
		if hit-miss >= math.Log(leastOdds) {
			states = append(states, state{hit, miss, math.Inf(-1)})
		}
	}
	came := make([]uint8, len(steps)*len(states)) // the state before each step, for each state at it
	best := 0
	for i, step := range steps {
		lead, from := states[best].score, best
		for k := range states {
			s, entered := &states[k], lead
			if k > 0 {
				entered -= price
			}
			came[i*len(states)+k] = uint8(k)
			if entered >= s.score {
				s.score, came[i*len(states)+k] = entered, uint8(from)
			}
			s.score += step.Hits*s.hit + (step.Trials-step.Hits)*s.miss
			if k == 0 || s.score > states[best].score {
				best = k
			}
		}
	}
	raised := make([]bool, len(steps))
	for i := range slices.Backward(steps) {
		raised[i], best = best > 0, int(came[i*len(states)+best])
	}
	return raised
}

// Ceiling is the median of some values, and a height that they seldom pass if they are steady: twice that at least.
func Ceiling(values []float64) (median, ceiling float64) {
	if len(values) == 0 {
		return 0, 0
	}
	sorted := slices.Sorted(slices.Values(values))
	median = sorted[len(sorted)/2]
	rise := HighestOfSteady(sorted[len(sorted)/4], median, float64(len(sorted))) - median
	return median, median + max(median, 2*rise) // a short series understates how far a queue wanders
}
