package plots

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
)

// An axis is a range of some quantity. Its ticks are chosen when it is drawn,
// to suit the room that there is.
type axis struct {
	label    string
	unit     present.Unit
	min, max float64
	log      bool
	whole    bool        // ticks fall on whole numbers
	down     bool        // min is at the top
	ticks    []plot.Tick // in place of a unit's own
}

// fromZero is a linear axis with a little room past its largest value.
func fromZero(label string, unit present.Unit, largest float64) axis {
	if largest <= 0 {
		largest = 1
	}
	return axis{label: label, unit: unit, max: largest * 1.05}
}

func countAxis(label string, largest float64) axis {
	a := fromZero(label, present.Count, largest)
	a.whole = true
	return a
}

func shareAxis(label string) axis { return axis{label: label, unit: present.Share, max: 1} }

// rowAxis has a row for each name, from the top. Row i is centred on i.
func rowAxis(label string, names []string) axis {
	a := axis{label: label, min: -0.6, max: float64(len(names)) - 0.4, down: true}
	for i, name := range names {
		a.ticks = append(a.ticks, plot.Tick{Value: float64(i), Label: name})
	}
	return a
}

// latencyAxis holds latencies from lo to hi milliseconds: from zero, or on a log
// scale where a linear one would crush the fast ones.
func latencyAxis(label string, lo, hi float64) axis {
	lo = max(lo, 1e-3)
	if hi < 25*lo {
		return fromZero(label, present.Milliseconds, hi)
	}
	room := math.Pow(hi/lo, 0.05)
	return axis{label: label + " (log scale)", unit: present.Milliseconds, min: lo / room, max: hi * room, log: true}
}

// position is where a value lies, from 0 to 1. It is held to the axis, so that
// neither an infinite value nor a zero on a log scale can leave the plot.
func (a axis) position(v float64) float64 {
	v = min(max(v, a.min), a.max)
	at := (v - a.min) / (a.max - a.min)
	if a.log {
		at = math.Log(v/a.min) / math.Log(a.max/a.min)
	}
	if a.down {
		return 1 - at
	}
	return at
}

// valueAt is the value that lies a share of the way from min to max.
func (a axis) valueAt(at float64) float64 {
	if a.log {
		return a.min * math.Pow(a.max/a.min, at)
	}
	return a.min + at*(a.max-a.min)
}

// ticksFor gives the most ticks that an axis of some length has room for, where
// a label takes up room(label).
func (a axis) ticksFor(length vg.Length, room func(string) vg.Length) []plot.Tick {
	for coarseness := 0; ; coarseness++ {
		ticks := a.ticksAt(coarseness)
		if !a.crowded(ticks, length, room) {
			return ticks
		}
	}
}

func (a axis) crowded(ticks []plot.Tick, length vg.Length, room func(string) vg.Length) bool {
	for i := 1; i < len(ticks); i++ {
		gap := math.Abs(a.position(ticks[i].Value) - a.position(ticks[i-1].Value))
		if vg.Length(gap)*length < (room(ticks[i].Label)+room(ticks[i-1].Label))/2 {
			return true
		}
	}
	return false
}

// ticksAt gives ever fewer ticks as coarseness rises from 0.
func (a axis) ticksAt(coarseness int) (ticks []plot.Tick) {
	switch {
	case a.unit == "":
		for i := 0; i < len(a.ticks); i += coarseness + 1 {
			ticks = append(ticks, a.ticks[i])
		}
		return ticks
	case a.log:
		return a.logTicks(coarseness)
	default:
		return a.linearTicks(coarseness)
	}
}

var roundSteps = []float64{1, 2, 5}

func (a axis) linearTicks(coarseness int) (ticks []plot.Tick) {
	u := a.unit.Scale(max(math.Abs(a.min), math.Abs(a.max)))
	rung := int(math.Ceil(3*math.Log10((a.max-a.min)/u.Size/12))) + coarseness
	decade := math.Floor(float64(rung) / 3)
	step := roundSteps[rung-3*int(decade)] * math.Pow(10, decade) * u.Size
	if a.whole {
		step = max(step, 1)
	}
	for i := math.Ceil(a.min / step); i*step <= a.max+step*1e-9; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: u.Format(i * step)})
	}
	return ticks
}

func (a axis) logTicks(coarseness int) (ticks []plot.Tick) {
	steps := [][]float64{roundSteps, {1, 3}, {1}}[min(coarseness, 2)]
	for decade := int(math.Floor(math.Log10(a.min))); math.Pow10(decade) <= a.max; decade += max(1, coarseness-1) {
		for _, step := range steps {
			if v := step * math.Pow10(decade); a.min <= v && v <= a.max {
				ticks = append(ticks, plot.Tick{Value: v, Label: a.unit.Scale(v).Format(v)})
			}
		}
	}
	return ticks
}

// apply styles one of a plot's axes. gonum is given positions in place of values:
// on a log scale it would make room for the label as if that sat near the end.
func (a axis) apply(to *plot.Axis, ticks []plot.Tick) {
	to.Min, to.Max = 0, 1
	placed := make(plot.ConstantTicks, len(ticks))
	for i, t := range ticks {
		placed[i] = plot.Tick{Value: a.position(t.Value), Label: t.Label}
	}
	to.Label.Text, to.Label.Padding = a.label, 6
	to.Label.TextStyle.Font, to.Label.TextStyle.Color = textStyle(plainText, slate).Font, slate
	to.Tick.Label.Font, to.Tick.Label.Color = textStyle(smallText, slate).Font, slate
	to.Tick.Marker = placed
	to.Tick.LineStyle, to.Tick.Length = thin(grey), 4
	to.LineStyle, to.Padding = thin(grey), 0
}

// extent is the least and the greatest of the figures that are known, or zeros.
func extent(figures ...figure.Figure) (lo, hi float64) {
	known := slices.DeleteFunc(slices.Clone(figures), func(f figure.Figure) bool { return !f.Known() })
	if len(known) == 0 {
		return 0, 0
	}
	return float64(slices.Min(known)), float64(slices.Max(known))
}
