package capacity

import (
	"math"
	"slices"
	"strconv"
)

const (
	precision     = 1.02 // the search ends when a rate fails that is so many times one that passed
	narrowings    = 8    // take a gap of four times down to the precision
	confirmations = 2    // runs on fresh seeds that a rate must pass
	retreats      = 5    // lower rates that are tried when one is not confirmed
)

// Next names the rate to run, or reports that the search is over. It doubles
// the rate until a step clearly fails, halves the gap, and then confirms.
func (s *Search) Next() (rate float64, confirming, more bool) {
	if len(s.Steps) == 0 {
		return s.Start, false, true
	}
	last := s.Steps[len(s.Steps)-1]
	switch {
	case !last.Summary.Complete || s.dead():
		return 0, false, false
	case last.Confirming:
		rate, more = s.nextConfirmation(last)
		return rate, true, more
	// A small step can miss by chance, which is no reason to look no higher.
	case !slices.ContainsFunc(s.Steps, func(step *Step) bool { return step.clearly || step.Rate == s.Max }):
		return min(round(2*last.Rate), s.Max), false, true
	}
	passed, failed := s.bracket()
	if passed == 0 {
		return round(failed / 4), false, failed > s.Min*precision
	}
	if middle := round(math.Sqrt(passed * failed)); failed > passed*precision && middle > passed && middle < failed {
		return middle, false, true
	}
	return passed, true, true
}

// dead reports whether no call succeeded in the first step, so that more would only hammer a target that is down.
func (s *Search) dead() bool {
	calls := s.Steps[0].Summary.Calls
	return calls.Total > 0 && calls.OK == 0
}

// bracket is the highest rate that the search saw pass, and the lowest above it that failed. Either may be 0 for none.
func (s *Search) bracket() (passed, failed float64) {
	for _, step := range s.Sorted() {
		switch {
		case step.Confirming || !step.Summary.Complete:
		case step.Passed:
			passed, failed = step.Rate, 0
		case failed == 0:
			failed = step.Rate
		}
	}
	return passed, failed
}

func (s *Search) nextConfirmation(last *Step) (rate float64, more bool) {
	var held, missed int
	for _, step := range s.Steps {
		if step.Confirming && !step.Passed {
			held, missed = 0, missed+1
		} else if step.Confirming {
			held++
		}
	}
	if last.Passed {
		return last.Rate, held < confirmations
	}
	// By 2% at first, and twice as far each time.
	return round(last.Rate / math.Pow(precision, math.Pow(2, float64(missed-1)))), missed <= retreats
}

// round keeps three significant digits.
func round(rate float64) float64 {
	rate, _ = strconv.ParseFloat(strconv.FormatFloat(rate, 'g', 3, 64), 64) // it was just written
	return rate
}
