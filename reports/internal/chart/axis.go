package chart

import (
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
)

// An Axis is a range of some quantity. Its ticks are chosen when it is drawn,
// to suit the room that there is.
type Axis struct {
	Label    string
	Unit     present.Unit
	Min, Max float64
	Log      bool
	Whole    bool        // ticks fall on whole numbers
	Down     bool        // min is at the top
	Ticks    []plot.Tick // in place of a unit's own
}

// FromZero is a linear axis with a little room past its largest value.
func FromZero(label string, unit present.Unit, largest float64) Axis {
	if largest <= 0 {
		largest = 1
	}
	return Axis{Label: label, Unit: unit, Max: largest * 1.05}
}

// CountAxis is FromZero with whole ticks.
func CountAxis(label string, largest float64) Axis {
	a := FromZero(label, present.Count, largest)
	a.Whole = true
	return a
}

// ShareAxis runs from 0% to 100%.
func ShareAxis(label string) Axis { return Axis{Label: label, Unit: present.Share, Max: 1} }

// RowAxis has a row for each name, from the top. Row i is centred on i.
func RowAxis(label string, names []string) Axis {
	a := Axis{Label: label, Min: -0.6, Max: float64(len(names)) - 0.4, Down: true}
	for i, name := range names {
		a.Ticks = append(a.Ticks, plot.Tick{Value: float64(i), Label: name})
	}
	return a
}

// TimeAxis holds a part of a run, in milliseconds. It reads as a clock does, unless the run has only just begun.
func TimeAxis(label string, from, to time.Duration) Axis {
	a := Axis{Label: label, Min: stats.Millis(from), Max: stats.Millis(to + (to-from)/100)}
	if to < time.Minute {
		a.Unit = present.Elapsed
	} else {
		a.Ticks = ClockTicks(from, to)
	}
	return a
}

// clockSteps are in seconds.
var clockSteps = []time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200}

// ClockTicks are up to a dozen or so round instants of a run.
func ClockTicks(from, to time.Duration) (ticks []plot.Tick) {
	least := (to - from) / 12
	step := (least + 3*time.Hour).Truncate(3 * time.Hour)
	i, _ := slices.BinarySearch(clockSteps, least/time.Second)
	if i < len(clockSteps) {
		step = clockSteps[i] * time.Second
	}
	for t := (from + step - 1).Truncate(step); from <= t && t <= to; t += step {
		ticks = append(ticks, plot.Tick{Value: stats.Millis(t), Label: present.FormatClock(t)})
	}
	return ticks
}

// LatencyAxis holds latencies from lo to hi milliseconds: from zero, or on a log
// scale where a linear one would crush the fast ones.
func LatencyAxis(label string, lo, hi float64) Axis {
	lo = max(lo, 1e-3)
	if hi < 25*lo {
		return FromZero(label, present.Milliseconds, hi)
	}
	room := math.Pow(hi/lo, 0.05)
	return Axis{Label: label + " (log scale)", Unit: present.Milliseconds, Min: lo / room, Max: hi * room, Log: true}
}

// Position is where a value lies, from 0 to 1. It is held to the axis, so that
// neither an infinite value nor a zero on a log scale can leave the plot.
func (a Axis) Position(v float64) float64 {
	v = min(max(v, a.Min), a.Max)
	at := (v - a.Min) / (a.Max - a.Min)
	if a.Log {
		at = math.Log(v/a.Min) / math.Log(a.Max/a.Min)
	}
	if a.Down {
		return 1 - at
	}
	return at
}

// ValueAt is the value that lies a share of the way from min to max.
func (a Axis) ValueAt(at float64) float64 {
	if a.Log {
		return a.Min * math.Pow(a.Max/a.Min, at)
	}
	return a.Min + at*(a.Max-a.Min)
}

// ticksFor gives the most ticks that an axis of some length has room for, where
// a label takes up room(label).
func (a Axis) ticksFor(length vg.Length, room func(string) vg.Length) []plot.Tick {
	for coarseness := 0; ; coarseness++ {
		ticks := a.ticksAt(coarseness)
		if !a.crowded(ticks, length, room) {
			return ticks
		}
	}
}

func (a Axis) crowded(ticks []plot.Tick, length vg.Length, room func(string) vg.Length) bool {
	for i := 1; i < len(ticks); i++ {
		gap := math.Abs(a.Position(ticks[i].Value) - a.Position(ticks[i-1].Value))
		if vg.Length(gap)*length < (room(ticks[i].Label)+room(ticks[i-1].Label))/2 {
			return true
		}
	}
	return false
}

// ticksAt gives ever fewer ticks as coarseness rises from 0.
func (a Axis) ticksAt(coarseness int) (ticks []plot.Tick) {
	switch {
	case a.Unit == "":
		for i := 0; i < len(a.Ticks); i += coarseness + 1 {
			ticks = append(ticks, a.Ticks[i])
		}
		return ticks
	case a.Log:
		return a.logTicks(coarseness)
	default:
		return a.LinearTicks(coarseness)
	}
}

var roundSteps = []float64{1, 2, 5}

// LinearTicks gives round values, ever fewer as coarseness rises from 0.
func (a Axis) LinearTicks(coarseness int) (ticks []plot.Tick) {
	u := a.Unit.Scale(max(math.Abs(a.Min), math.Abs(a.Max)))
	rung := int(math.Ceil(3*math.Log10((a.Max-a.Min)/u.Size/12))) + coarseness
	decade := math.Floor(float64(rung) / 3)
	step := roundSteps[rung-3*int(decade)] * math.Pow(10, decade) * u.Size
	if a.Whole {
		step = max(step, 1)
	}
	for i := math.Ceil(a.Min / step); i*step <= a.Max+step*1e-9; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: u.Format(i * step)})
	}
	return ticks
}

func (a Axis) logTicks(coarseness int) (ticks []plot.Tick) {
	steps := [][]float64{roundSteps, {1, 3}, {1}}[min(coarseness, 2)]
	for decade := int(math.Floor(math.Log10(a.Min))); math.Pow10(decade) <= a.Max; decade += max(1, coarseness-1) {
		for _, step := range steps {
			v := step * math.Pow10(decade)
			if a.Min <= v && v <= a.Max {
				ticks = append(ticks, plot.Tick{Value: v, Label: a.Unit.Scale(v).Format(v)})
			}
		}
	}
	return ticks
}

// apply styles one of a plot's axes. gonum is given positions in place of values:
// on a log scale it would make room for the label as if that sat near the end.
func (a Axis) apply(to *plot.Axis, ticks []plot.Tick) {
	to.Min, to.Max = 0, 1
	placed := make(plot.ConstantTicks, len(ticks))
	for i, t := range ticks {
		placed[i] = plot.Tick{Value: a.Position(t.Value), Label: t.Label}
	}
	to.Label.Text, to.Label.Padding = a.Label, 6
	to.Label.TextStyle.Font, to.Label.TextStyle.Color = textStyle(plainText, Slate).Font, Slate
	to.Tick.Label.Font, to.Tick.Label.Color = textStyle(smallText, Slate).Font, Slate
	to.Label.TextStyle.Handler, to.Tick.Label.Handler = typesetter{}, typesetter{}
	to.Tick.Marker = placed
	to.Tick.LineStyle, to.Tick.Length = Thin(Grey), 4
	to.LineStyle, to.Padding = Thin(Grey), 0
}

// Extent is the least and the greatest of the figures that are known, or zeros.
func Extent(figures ...figure.Figure) (lo, hi float64) {
	known := slices.DeleteFunc(slices.Clone(figures), func(f figure.Figure) bool { return !f.Known() })
	if len(known) == 0 {
		return 0, 0
	}
	return float64(slices.Min(known)), float64(slices.Max(known))
}

// PercentileAxis counts nines, which stretches the tail: p90 is at 1 and p99 at 2.
// It ends with the largest of so many samples.
func PercentileAxis(samples int64) Axis {
	reach := max(math.Log10(float64(samples)), 1)
	a := Axis{Label: "Percentile", Max: reach * 1.2}
	ticks := []plot.Tick{{Value: 0.5, Label: "p50"}, {Value: 0.9, Label: "p90"}}
	if reach < 2.01 {
		ticks = append(ticks, plot.Tick{Value: 0.95, Label: "p95"})
	}
	for q, label := 0.99, "p99."; len(label) < 9; q, label = 0.9+q/10, label+"9" {
		ticks = append(ticks, plot.Tick{Value: q, Label: strings.TrimSuffix(label, ".")})
	}
	for _, t := range ticks {
		t.Value = -math.Log10(1 - t.Value)
		if t.Value <= reach+1e-6 {
			a.Ticks = append(a.Ticks, t)
		}
	}
	a.Ticks = append(a.Ticks, plot.Tick{Value: a.Max, Label: "max"})
	return a
}

// HistogramAxis closes in on the latencies, though never so far that their third digit shows as gaps.
func HistogramAxis(lo, hi float64) Axis {
	x := LatencyAxis("Latency", lo, hi)
	if !x.Log && hi > 0 {
		room := max((hi-lo)*0.06, hi*0.1-(hi-lo)/2)
		x.Min, x.Max = max(0, lo-room), hi+room
	}
	return x
}
