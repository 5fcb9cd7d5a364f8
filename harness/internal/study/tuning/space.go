package tuning

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
)

const ms = time.Millisecond

// An Axis is one setting that a tuning varies.
type Axis struct {
	name    setting.Name
	values  []int64        // that are tried, in rising order
	eager   int64          // its value in the second start; 0 for a few times the usual latency
	coupled []setting.Name // the settings that can stand in for it, or are of no use without it
}

const (
	never     = 1 << 62 // stands for a 0 that means none, such as no hedge, and so lies beyond the largest value
	unbatched = -1      // stands for batching that is off, which lies below a window of 0
)

// Axes has a row for each.
var Axes = []Axis{
	{setting.BatchWindow, append([]int64{unbatched}, millis(0, 2, 5, 10, 20, 35, 50, 100, 200)...), int64(20 * ms),
		[]setting.Name{setting.MaxInFlight, setting.RetryBackoff, setting.Hedge}},
	{setting.RetryAttempts, []int64{1, 2, 3, 4, 5, 6, 8}, 5,
		[]setting.Name{setting.RetryBackoff, setting.Timeout, setting.Hedge}},
	{setting.RetryBackoff, millis(50, 100, 250, 500, 1000, 2000, 4000), int64(100 * ms),
		[]setting.Name{setting.Timeout, setting.Hedge}},
	{setting.Timeout, millis(300, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000, 30_000), 0,
		[]setting.Name{setting.Hedge}},
	{setting.MaxInFlight, []int64{2, 4, 8, 16, 32, 64, 128, never}, never, []setting.Name{setting.RetryAttempts}},
	{setting.Hedge, append(millis(100, 150, 200, 300, 400, 500, 750, 1000, 1500, 2000, 3000, 5000), never), never, nil},
}

func (a Axis) field(s *dispatch.Settings) reflect.Value {
	at := slices.IndexFunc(dispatch.Declarations, func(d dispatch.Declaration) bool { return d.Name == a.name })
	return dispatch.Declarations[at].In(s)
}

func (a Axis) get(s dispatch.Settings) int64 {
	switch {
	case a.name == setting.BatchWindow && !s.Batching:
		return unbatched
	case slices.Contains(a.values, never):
		return cmp.Or(a.field(&s).Int(), never)
	}
	return a.field(&s).Int()
}

// at is s with a value on the axis.
func (a Axis) at(s dispatch.Settings, value int64) dispatch.Settings {
	a.field(&s).SetInt(max(value, 0) % never)
	switch {
	case a.name == setting.BatchWindow:
		s.Batching = value != unbatched
	case a.name == setting.RetryBackoff && s.MaxBackoff > 0:
		s.MaxBackoff = max(s.MaxBackoff, s.Backoff)
	}
	return s
}

// Along is s at every value of the axis.
func (a Axis) Along(s dispatch.Settings) (line []dispatch.Settings) {
	for _, value := range a.values {
		s = a.at(s, value)
		line = append(line, s)
	}
	return line
}

func millis(values ...int64) []int64 {
	for i := range values {
		values[i] *= int64(ms)
	}
	return values
}

// A space is the settings that can be reached from a start, along some axes.
type space struct {
	start dispatch.Settings
	axes  []Axis
}

// newSpace has the axes that pass, each with the start's own value among its values.
func newSpace(start dispatch.Settings, passes func(setting.Name) bool) space {
	sp := space{start: start}
	for _, a := range Axes {
		if passes(a.name) {
			a.values = append(slices.Clone(a.values), a.get(start))
			slices.Sort(a.values)
			a.values = slices.Compact(a.values)
			sp.axes = append(sp.axes, a)
		}
	}
	return sp
}

// beside is s at the values of an axis next to its own, and at the start's.
func (sp space) beside(s dispatch.Settings, a Axis) (near []dispatch.Settings) {
	at, _ := slices.BinarySearch(a.values, a.get(s))
	for i, other := range a.Along(s) {
		if i != at && (i == at-1 || i == at+1 || a.values[i] == a.get(sp.start)) {
			near = append(near, other)
		}
	}
	return near
}

// diagonals move two coupled settings at once.
func (sp space) diagonals(s dispatch.Settings) (moves []dispatch.Settings) {
	for _, a := range sp.axes {
		for _, b := range sp.axes {
			if !slices.Contains(a.coupled, b.name) {
				continue
			}
			for _, moved := range sp.beside(s, a) {
				moves = append(moves, sp.beside(moved, b)...)
			}
		}
	}
	return moves
}

// eager is a second start, which retries soon and often. From today's settings no single change may help.
func (sp space) eager(timeout time.Duration) dispatch.Settings {
	s := sp.start
	for _, a := range sp.axes {
		at, _ := slices.BinarySearch(a.values, cmp.Or(a.eager, int64(timeout)))
		s = a.at(s, a.values[min(at, len(a.values)-1)])
	}
	return s
}

// changes counts the settings that differ from the start's. A longer move counts a shade more, so that
// of timeouts that do equally well, say, the one nearest today's wins and not the tightest.
func (sp space) changes(s dispatch.Settings) (n float64) {
	for _, a := range sp.axes {
		from, _ := slices.BinarySearch(a.values, a.get(sp.start))
		to, _ := slices.BinarySearch(a.values, a.get(s))
		if a.get(s) != a.get(sp.start) {
			n += 1 + 0.001*float64(max(to-from, from-to))
		}
	}
	return n
}
