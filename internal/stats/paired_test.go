package stats_test

import (
	"math"
	"testing"

	"github.com/jevprobe/probe/internal/stats"
)

// Student's sleep data: the gain of ten patients under one drug, less that under another.
var sleepGains = []float64{1.2, 2.4, 1.3, 1.3, 0, 1, 1.8, 0.8, 4.6, 1.4}

func TestPairedInterval(t *testing.T) {
	// The standard error is 0.38896, and tables give t(9) = 2.2622 at 5% and 3.2498 at 1%.
	for tests, half := range map[int]float64{1: 2.2622 * 0.38896, 5: 3.2498 * 0.38896} {
		e := stats.Paired{Differences: sleepGains, Tests: tests}.Estimate()
		if math.Abs(e.Low-(1.58-half)) > 1e-4 || math.Abs(e.High-(1.58+half)) > 1e-4 {
			t.Errorf("%d tests: %+v, want 1.58 ± %v", tests, e, half)
		}
	}
}

func TestPairedWithoutSpread(t *testing.T) {
	if e := (stats.Paired{Differences: []float64{2, 2, 2}}).Estimate(); e != (stats.Bounded{Value: 2, Low: 2, High: 2}) {
		t.Errorf("equal differences: %+v", e)
	}
	if e := (stats.Paired{Differences: []float64{2}}).Estimate(); e.Value != 2 || !math.IsInf(e.Low, -1) || !math.IsInf(e.High, 1) {
		t.Errorf("one difference: %+v", e)
	}
	if e := (stats.Paired{}).Estimate(); !math.IsNaN(e.Value) {
		t.Errorf("none: %+v", e)
	}
}

func TestPairsToSettle(t *testing.T) {
	// The mean is 0 and the deviation 1, and t(17)/√18 = 0.497 is the first below 0.5.
	p := stats.Paired{Differences: []float64{-1, 0, 1}}
	if n := p.PairsToSettle(-0.5, 0.5, 100); n != 18 {
		t.Errorf("%d pairs, want 18", n)
	}
	if n := p.PairsToSettle(-0.01, 0.01, 100); n != 100 {
		t.Errorf("%d pairs, want the limit", n)
	}
}
