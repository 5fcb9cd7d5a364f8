package answers

import (
	"slices"

	"github.com/jevprobe/probe/internal/luck"
)

// tops is the distribution of an answer's top probability, in hundredths. Its
// mean is the accuracy, as calibration demands.
type tops struct {
	accuracy float64
	least    int // the smallest top that can stand above every other option
	// Running totals, from least up, of the chance of that top and a right answer, or a wrong one.
	right, wrong []float64
}

type topsKey struct {
	options  int
	accuracy float64
}

// newTops makes a beta-binomial distribution, whose mean is exact.
func newTops(options int, accuracy float64) *tops {
	least := 2
	for least+(options-1)*(least-1) < 100 {
		least++
	}
	if accuracy >= 1 {
		least = 100
	}
	t := &tops{least: least, accuracy: max(accuracy, float64(least)/100)}
	steps := float64(100 - least)
	mean := (100*t.accuracy - float64(least)) / max(steps, 1)
	// An accurate model's tops pile up near 1, as Jev's do, with a tail through every bin.
	// A poor one's stay clear of 1, where rounding would hide its overconfidence.
	concentration := max(2, 25*(1-t.accuracy))
	a, b := concentration*max(mean, 0), concentration*(1-mean)
	weight, right, wrong := 1.0, 0.0, 0.0
	for top := least; top <= 100; top++ {
		right += weight * float64(top)
		wrong += weight * float64(100-top)
		t.right, t.wrong = append(t.right, right), append(t.wrong, wrong)
		k := float64(top - least)
		weight *= (steps - k) * (k + a) / ((k + 1) * (steps - k - 1 + b))
	}
	return t
}

// draw returns the top of an answer that is known to be right, or wrong.
func (t *tops) draw(k luck.Key, right bool) int {
	totals := t.wrong
	if right {
		totals = t.right
	}
	i, _ := slices.BinarySearch(totals, k.Uniform()*totals[len(totals)-1])
	return t.least + i
}
