package plots

import (
	"strings"
	"testing"

	"gonum.org/v1/plot/plotter"
)

func TestOffersInOnePlaceArePiled(t *testing.T) {
	a := axis{max: 100}
	piles := pile([]offer{{at: xy(50, 50), name: "a"}, {at: xy(50, 80), name: "b"}, {at: xy(50.1, 50.1), name: "c"}, {at: xy(80, 50), name: "d"}}, a, a)
	if len(piles) != 3 || len(piles[0]) != 2 || piles[0][1].name != "c" {
		t.Errorf("got %v, want a with c, and the others alone", piles)
	}
}

func TestOnlyACurveThatLiesOnAnotherHidesIt(t *testing.T) {
	y, flat := axis{max: 100}, []plotter.XY{xy(0, 10), xy(1, 10), xy(2, 10)}
	if !hides(flat, flat, y) || hides([]plotter.XY{xy(0, 10), xy(1, 20), xy(2, 30)}, flat, y) || hides(nil, flat, y) {
		t.Error("want a curve to be hidden by its twin, and not by one that parts from it")
	}
}

func TestALongNameKeepsItsEnd(t *testing.T) {
	style := textStyle(smallText, ink)
	got := fitEnds(style, "probe-results/2027-01-01-093207-parity", 130)
	if !strings.HasPrefix(got, "probe") || !strings.HasSuffix(got, "093207-parity") || strings.Count(got, "…") != 1 || measure(style, got) > 130 {
		t.Errorf("got %q", got)
	}
}
