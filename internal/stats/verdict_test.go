package stats

import (
	"math"
	"testing"
)

func TestVerdictsNeedTheWholeInterval(t *testing.T) {
	for _, c := range []struct {
		e                    Bounded
		below, above, within Verdict // of 1
	}{
		{Bounded{0, -0.5, 0.5}, Yes, No, Yes},
		{Bounded{0.5, 0, 2}, CannotTell, CannotTell, CannotTell},
		{Bounded{3, 2, 4}, No, Yes, No},
		{Bounded{-3, -4, -2}, Yes, No, No},
		{Bounded{0, -0.5, math.Inf(1)}, CannotTell, CannotTell, CannotTell},
		{Unknown(), CannotTell, CannotTell, CannotTell},
	} {
		got := [3]Verdict{c.e.Below(1), c.e.Above(1), c.e.Within(1)}
		if want := [3]Verdict{c.below, c.above, c.within}; got != want {
			t.Errorf("%v: below, above and within are %q, want %q", c.e, got, want)
		}
	}
}
