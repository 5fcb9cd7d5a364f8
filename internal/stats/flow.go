package stats

import (
	"math"
	"time"
)

// A Flow counts instants in flat memory, to give their rate over a stretch that is chosen afterwards.
// The order in which they come does not matter. The zero Flow is empty and ready.
type Flow struct {
	doublings int
	bins      [stretchCount]flowBin
	last      time.Duration
}

type flowBin struct {
	count int64
	first time.Duration
}

func (b *flowBin) add(other flowBin) {
	if other.count > 0 && (b.count == 0 || other.first < b.first) {
		b.first = other.first
	}
	b.count += other.count
}

// Add takes one instant. A negative one counts as zero.
func (f *Flow) Add(at time.Duration) {
	at = max(at, 0)
	for at>>f.doublings >= stretchCount {
		narrow := f.bins
		f.bins, f.doublings = [stretchCount]flowBin{}, f.doublings+1
		for i, b := range narrow {
			f.bins[i/2].add(b)
		}
	}
	f.bins[at>>f.doublings].add(flowBin{1, at})
	f.last = max(f.last, at)
}

// First is the earliest instant, or 0 if there is none.
func (f *Flow) First() time.Duration { return f.edge(0, math.MaxInt64).first }

// Last is the latest instant, or 0 if there is none.
func (f *Flow) Last() time.Duration { return f.last }

// edge is an instant at or after the start of a bin, and the count before it.
// It moves on to the next event if that is within slack, so that an even flow is cut into whole gaps.
func (f *Flow) edge(bin int64, slack time.Duration) flowBin {
	e := flowBin{first: time.Duration(bin) << f.doublings}
	for i, b := range f.bins {
		if int64(i) < bin {
			e.count += b.count
		} else if b.count > 0 {
			if b.first-e.first <= slack {
				e.first = b.first
			}
			break
		}
	}
	return e
}

// Rate is the events a second between about from and to, with a t interval from the parts of that stretch.
// Slack is the longest pause between events that is usual. The rate is unknown from under ten events.
func (f *Flow) Rate(from, to, slack time.Duration) Bounded {
	const fewestEvents, parts = 10, 8
	first, last := int64(max(from-1, 0)>>f.doublings)+1, int64(to>>f.doublings)
	between := func(a, b flowBin) float64 { return float64(b.count-a.count) / (b.first - a.first).Seconds() }
	start, end := f.edge(first, slack), f.edge(last, slack)
	if end.count-start.count < fewestEvents || end.first <= start.first {
		return Unknown()
	}
	rate := between(start, end)
	var relative Mean
	for part := range int64(parts) {
		next := f.edge(first+(last-first)*(part+1)/parts, slack)
		if next.first > start.first {
			relative.Add(between(start, next) / rate)
			start = next
		}
	}
	e := relative.Estimate(relative.n)
	half := rate * (e.High - e.Value)
	return Bounded{rate, max(rate-half, 0), rate + half}
}
