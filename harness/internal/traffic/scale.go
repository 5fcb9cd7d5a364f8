package traffic

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/stats"
)

// multiply gives a minute its share of the scaled traffic. Each iteration stays where it was, and its copies fall
// near it in that minute. For a fraction of a scale, chance picks the iterations that get one more.
func (s *Stream) multiply(minute []*iteration, lap int64, number int) []arrival {
	t, n := s.traffic, int64(len(minute))
	after := lap*t.Iterations + t.minutes[number]
	total, whole := Scaled(after, s.scale)-Scaled(after-n, s.scale), int64(s.scale)
	from := time.Duration(number) * time.Minute
	room := min(time.Minute-1, max(t.Length, time.Second-1)-from)
	start, key := time.Duration(lap)*t.Lap()+from, s.luck.With(uint64(lap)).With(uint64(number))

	times := make([]time.Duration, n) // within the minute
	for i, it := range minute {
		times[i] = it.at - t.first - from
	}
	arrivals, extra := make([]arrival, 0, total), total-whole*n
	for i, it := range minute {
		copies := whole
		if int64(key.For("extra").With(uint64(i)).Below(len(minute)-i)) < extra {
			copies, extra = copies+1, extra-1
		}
		// Iterations on one state move together, so that their copies can merge as they could.
		subject := uint64(i)
		if len(it.steps) > 0 {
			subject = it.steps[0].State.Hash
		}
		var reach time.Duration
		if copies > 1 {
			reach = reachOf(times, times[i], room)
		}
		for c := range uint64(copies) {
			at := times[i]
			if c > 0 {
				at = bounce(at+time.Duration(float64(reach)*(2*key.With(subject).With(c).Uniform()-1)), room)
			}
			arrivals = append(arrivals, arrival{start + at, it, uint64(lap)*maxMinute + c})
		}
	}
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.due, b.due) })
	return arrivals
}

// reachOf is how far the copies of the iteration at t may fall from it. It doubles from half a second for as long as
// the traffic within it looks even. So a burst stays a burst, and a chance cluster is not multiplied into one.
func reachOf(times []time.Duration, t, room time.Duration) time.Duration {
	const sure = 4.5 // the surprise of three standard deviations
	type around struct{ others, length float64 }
	nearer := make([]around, 0, 8)
	reach := time.Second / 2
	for next := reach; reach < room; next *= 2 {
		from, _ := slices.BinarySearch(times, t-next)
		to, _ := slices.BinarySearch(times, t+next+1)
		wide := around{float64(to - from - 1), float64(min(t+next, room) - max(t-next, 0))}
		differs := func(near around) bool {
			return near.length < wide.length && stats.Surprise(near.others, wide.others, near.length/wide.length) > sure
		}
		if slices.ContainsFunc(nearer, differs) {
			return reach
		}
		reach, nearer = next, append(nearer, wide)
	}
	return room
}

// bounce folds t into the range from 0 to room, which keeps an even spread even.
func bounce(t, room time.Duration) time.Duration {
	if room == 0 {
		return 0
	}
	return room - (room - t.Abs()%(2*room)).Abs()
}
