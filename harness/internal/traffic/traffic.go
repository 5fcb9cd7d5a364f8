package traffic

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
)

// Traffic is a capture, a log of times or a log of calls that has been checked and counted. Runs may share it.
type Traffic struct {
	Name   string
	Client Client
	Notes  []string
	Gaps   []string // what a capture lacks, which matters even if only its times are used

	Iterations int64
	Length     time.Duration // from the first to the last
	PeakSecond int           // the most iterations in one
	// These are 0 for a log of times, which has no calls.
	Calls, MostCalls int64 // in all, and in one iteration
	Tokens, Bytes    int64 // of all calls, each sent alone

	// each yields the iterations in order, from the start.
	each    func(yield func(*iteration) bool) error
	first   time.Duration
	minutes []int64 // how many iterations came up to the end of each
	span    time.Duration
	merged  int64
	madeUp  bool            // some state is
	second  []time.Duration // the last one that was counted
}

// count takes the next iteration, and always wants more.
func (t *Traffic) count(it *iteration) bool {
	if t.Iterations == 0 {
		t.first = cmp.Or(t.first, it.at)
	}
	t.Length = it.at - t.first
	for len(t.minutes) <= int(t.Length/time.Minute) {
		t.minutes = append(t.minutes, t.Iterations)
	}
	t.Iterations++
	t.minutes[len(t.minutes)-1]++
	t.second = append(t.second, it.at)
	for it.at-t.second[0] >= time.Second {
		t.second = t.second[1:]
	}
	t.PeakSecond = max(t.PeakSecond, len(t.second))
	t.Calls, t.MostCalls = t.Calls+int64(len(it.steps)), max(t.MostCalls, int64(len(it.steps)))
	for _, c := range it.steps {
		t.Tokens += int64(c.State.Tokens + (&jev.Request{Questions: c.Questions}).EstimateTokens())
		t.Bytes, t.span = t.Bytes+int64(c.State.Bytes), max(t.span, c.At-it.at)
		if c.Merged {
			t.merged++
		}
		t.madeUp = t.madeUp || c.State.Text == nil
	}
	return true
}

// After is the traffic without its start. Nil, which is no traffic, stays nil.
func (t *Traffic) After(skip time.Duration) (*Traffic, error) {
	if t == nil || skip <= 0 {
		return t, nil
	}
	if skip > t.Length {
		return nil, setting.Skip.Errorf("%v leaves none of the traffic, which lasts %v", skip, t.Length)
	}
	rest := &Traffic{Name: t.Name, Client: t.Client, Gaps: t.Gaps, first: t.first + skip}
	rest.Notes = append(slices.Clone(t.Notes), fmt.Sprintf("the first %v of the traffic is left out", skip))
	rest.each = func(yield func(*iteration) bool) error {
		return t.each(func(it *iteration) bool { return it.at < rest.first || yield(it) })
	}
	return rest, rest.each(rest.count)
}

// Lap is how long the traffic takes to come round again: its length and one mean gap, and at least a second.
func (t *Traffic) Lap() time.Duration {
	return max(t.Length+t.Length/time.Duration(max(t.Iterations-1, 1)), time.Second)
}

// Rate is its mean, in iterations a second.
func (t *Traffic) Rate() float64 { return float64(t.Iterations) / t.Lap().Seconds() }

// Scaled is how many iterations stand for the first n, at a scale.
func Scaled(n int64, scale float64) int64 { return int64(min(math.Round(float64(n)*scale), 1<<62)) }

// Before bounds how many iterations are due before an instant, at a scale. It is exact for whole minutes and laps.
func (t *Traffic) Before(end time.Duration, scale float64) int64 {
	n, rest := int64(end/t.Lap())*t.Iterations, end%t.Lap()
	if rest > 0 {
		n += t.minutes[min(int((rest-1)/time.Minute), len(t.minutes)-1)]
	}
	return Scaled(n, scale)
}

// maxMinute is the most iterations in a minute of a replay, which holds a few minutes of them in memory.
const maxMinute = 5_000_000

// MaxScale is the largest scale that it can be played at.
func (t *Traffic) MaxScale() float64 {
	most := t.minutes[0]
	for i := 1; i < len(t.minutes); i++ {
		most = max(most, t.minutes[i]-t.minutes[i-1])
	}
	return max(1, math.Floor(maxMinute/float64(most)))
}

// MostAtOnce is how many of its mean iterations fit in memory.
func (t *Traffic) MostAtOnce() int {
	const room, callSize = 1 << 30, 1600 // bytes
	return int(max(1, room/((t.Bytes+callSize*t.Calls)/t.Iterations)))
}
