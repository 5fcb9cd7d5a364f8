package tuning

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
)

const ms = time.Millisecond

// An axis is one setting, and the values that are tried for it in rising order.
type axis struct {
	name   setting.Name
	values []int64
	get    func(dispatch.Settings) int64
	set    func(*dispatch.Settings, int64)
}

// never stands for a hedge that is off and for no limit in flight, which lie beyond the largest values.
const never = 1 << 62

// unbatched stands for batching that is off, which lies below a window of 0.
const unbatched = -1

var axes = []axis{
	{
		setting.BatchWindow, append([]int64{unbatched}, millis(0, 2, 5, 10, 20, 35, 50, 100, 200)...),
		func(s dispatch.Settings) int64 {
			if !s.Batching {
				return unbatched
			}
			return int64(s.Window)
		},
		func(s *dispatch.Settings, v int64) { s.Batching, s.Window = v != unbatched, time.Duration(max(v, 0)) },
	}, {
		setting.RetryAttempts, []int64{1, 2, 3, 4, 5, 6, 8},
		func(s dispatch.Settings) int64 { return int64(s.Attempts) },
		func(s *dispatch.Settings, v int64) { s.Attempts = int(v) },
	}, {
		setting.RetryBackoff, millis(50, 100, 250, 500, 1000, 2000, 4000),
		func(s dispatch.Settings) int64 { return int64(s.Backoff) },
		func(s *dispatch.Settings, v int64) {
			s.Backoff = time.Duration(v)
			if s.MaxBackoff > 0 {
				s.MaxBackoff = max(s.MaxBackoff, s.Backoff)
			}
		},
	}, {
		setting.Timeout, millis(300, 500, 750, 1000, 1500, 2000, 3000, 5000, 10_000, 30_000),
		func(s dispatch.Settings) int64 { return int64(s.Timeout) },
		func(s *dispatch.Settings, v int64) { s.Timeout = time.Duration(v) },
	}, {
		setting.MaxInFlight, []int64{2, 4, 8, 16, 32, 64, 128, never},
		func(s dispatch.Settings) int64 { return cmp.Or(int64(s.MaxInFlight), never) },
		func(s *dispatch.Settings, v int64) { s.MaxInFlight = int(v % never) },
	}, {
		setting.Hedge, append(millis(100, 150, 200, 300, 400, 500, 750, 1000, 1500, 2000, 3000, 5000), never),
		func(s dispatch.Settings) int64 { return cmp.Or(int64(s.Hedge), never) },
		func(s *dispatch.Settings, v int64) { s.Hedge = time.Duration(v % never) },
	},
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
	axes  []axis
}

// newSpace has the axes that pass, each with the start's own value among its values.
func newSpace(start dispatch.Settings, passes func(setting.Name) bool) space {
	sp := space{start: start}
	for _, a := range axes {
		if passes(a.name) {
			a.values = append(slices.Clone(a.values), a.get(start))
			slices.Sort(a.values)
			a.values = slices.Compact(a.values)
			sp.axes = append(sp.axes, a)
		}
	}
	return sp
}

// along is s at every value of an axis.
func along(s dispatch.Settings, a axis) (line []dispatch.Settings) {
	for _, v := range a.values {
		a.set(&s, v)
		line = append(line, s)
	}
	return line
}

// beside is s at the values of an axis next to its own, and at the start's.
func (sp space) beside(s dispatch.Settings, a axis) (near []dispatch.Settings) {
	at, _ := slices.BinarySearch(a.values, a.get(s))
	for i, other := range along(s, a) {
		if i != at && (i == at-1 || i == at+1 || a.values[i] == a.get(sp.start)) {
			near = append(near, other)
		}
	}
	return near
}

// coupled are the settings of which one can stand in for the other, or is of no use without it.
var coupled = [][2]setting.Name{
	{setting.RetryAttempts, setting.RetryBackoff}, {setting.RetryAttempts, setting.Timeout},
	{setting.RetryBackoff, setting.Timeout}, {setting.Timeout, setting.Hedge}, {setting.RetryBackoff, setting.Hedge},
	{setting.BatchWindow, setting.MaxInFlight}, {setting.BatchWindow, setting.RetryBackoff},
	{setting.BatchWindow, setting.Hedge}, {setting.MaxInFlight, setting.RetryAttempts},
	{setting.RetryAttempts, setting.Hedge},
}

// diagonals move two coupled settings at once.
func (sp space) diagonals(s dispatch.Settings) (moves []dispatch.Settings) {
	for _, a := range sp.axes {
		for _, b := range sp.axes {
			if !slices.Contains(coupled, [2]setting.Name{a.name, b.name}) {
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
	wanted := map[setting.Name]int64{
		setting.BatchWindow: int64(20 * ms), setting.RetryAttempts: 5, setting.RetryBackoff: int64(100 * ms),
		setting.Timeout: int64(timeout), setting.MaxInFlight: never, setting.Hedge: never,
	}
	for _, a := range sp.axes {
		at, _ := slices.BinarySearch(a.values, wanted[a.name])
		a.set(&s, a.values[min(at, len(a.values)-1)])
	}
	return s
}

// changes counts the settings that differ from the start's.
func (sp space) changes(s dispatch.Settings) (n int) {
	for _, a := range sp.axes {
		if a.get(s) != a.get(sp.start) {
			n++
		}
	}
	return n
}
