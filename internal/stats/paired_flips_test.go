package stats

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/combin"
)

func TestFlipsAgreeWithTheExactTest(t *testing.T) {
	for _, tests := range []int{1, 9} {
		for flipped := 1; flipped <= 30; flipped++ {
			chance := 0.0 // of so few ups, or fewer
			for up := 0; up <= flipped; up++ {
				chance += float64(combin.Binomial(flipped, up)) / math.Pow(2, float64(flipped))
				e := Flips{Up: float64(up), Down: float64(flipped - up), Pairs: 59, Tests: tests}.Estimate()
				if (e.High < 0) != (chance < 0.025/float64(tests)) {
					t.Errorf("%d of %d in %d tests: %v, with a chance of %v", up, flipped, tests, e, chance)
				}
			}
		}
	}
}

func TestFlipsCoverTheTruth(t *testing.T) {
	luck := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ up, down float64 }{{0, 0.01}, {0.02, 0.05}, {0.3, 0.3}, {0.4, 0}} {
		covered := 0
		for range 200 {
			f := Flips{Pairs: 100}
			for range 100 {
				if x := luck.Float64(); x < c.up {
					f.Up++
				} else if x < c.up+c.down {
					f.Down++
				}
			}
			if e := f.Estimate(); e.Low <= c.up-c.down && c.up-c.down <= e.High {
				covered++
			}
		}
		if covered < 185 {
			t.Errorf("%+v: covered in %d of 200", c, covered)
		}
	}
}

func TestNoFlipsSettleByTheRuleOfThree(t *testing.T) {
	want := math.Log(0.025) / math.Log(0.99)
	if got := float64(Flips{Pairs: 59}.PairsToSettle(0.01, 1e6)); got < want || got > 1.06*want {
		t.Errorf("got %v, want about %v", got, want)
	}
}

func TestAFewEqualDifferencesShowNoDirection(t *testing.T) {
	few, enough := Paired{Differences: []float64{1, 1, 1}}, Paired{Differences: []float64{1, 1, 1, 1, 1, 1}}
	if few.Directed().Low > 0 || enough.Directed().Low != 1 {
		t.Errorf("got %v and %v", few.Directed(), enough.Directed())
	}
}
