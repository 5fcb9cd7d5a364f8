package draw

import (
	"testing"

	"gonum.org/v1/plot/plotter"

	"github.com/jevprobe/probe/reports/internal/chart"
)

func TestOffersInOnePlaceArePiled(t *testing.T) {
	a := chart.Axis{Max: 100}
	piles := pile([]offer{{at: chart.XY(50, 50), name: "a"}, {at: chart.XY(50, 80), name: "b"}, {at: chart.XY(50.1, 50.1), name: "c"}, {at: chart.XY(80, 50), name: "d"}}, a, a)
	if len(piles) != 3 || len(piles[0]) != 2 || piles[0][1].name != "c" {
		t.Errorf("got %v, want a with c, and the others alone", piles)
	}
}

func TestOnlyACurveThatLiesOnAnotherHidesIt(t *testing.T) {
	y, flat := chart.Axis{Max: 100}, []plotter.XY{chart.XY(0, 10), chart.XY(1, 10), chart.XY(2, 10)}
	if !hides(flat, flat, y) || hides([]plotter.XY{chart.XY(0, 10), chart.XY(1, 20), chart.XY(2, 30)}, flat, y) || hides(nil, flat, y) {
		t.Error("want a curve to be hidden by its twin, and not by one that parts from it")
	}
}
