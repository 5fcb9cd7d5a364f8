package fold

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/summary"
)

const (
	defaultWorstOver = 10 * time.Second
	// slowFactor is how many times the usual p95 an iteration must take to be evidence of a slow stretch.
	slowFactor = 2
)

// worstFold finds the worst stretches. It holds only the latest slots, back to the oldest unfinished iteration.
type worstFold struct {
	slots   slots
	window  window
	buckets []bucketUse
}

type bucketUse struct {
	longest time.Duration // of its latencies, which stands for it
	place   int           // where it was last counted in a slot; like latencies mostly end in the order they were due
}

func (f *worstFold) at(due, over time.Duration) *slot {
	f.slots.width = max(cmp.Or(over, defaultWorstOver)/slotsInStretch, 1)
	return f.slots.at(due)
}

func (f *worstFold) end(it *record.Iteration, over time.Duration) {
	s := f.at(it.Due, over)
	s.ended++
	if succeeded(it.Outcome) {
		f.addLatency(s, it.End-it.Due)
	}
	for s := f.slots.take(); s != nil; s = f.slots.take() {
		f.window.add(s)
	}
}

func (f *worstFold) addLatency(s *slot, took time.Duration) {
	bucket := stats.BucketOf(took)
	if int(bucket) >= len(f.buckets) {
		f.buckets = append(f.buckets, make([]bucketUse, int(bucket)+1-len(f.buckets))...)
	}
	use := &f.buckets[bucket]
	use.longest = max(use.longest, took)
	if use.place >= len(s.ok) || s.ok[use.place].bucket != bucket {
		use.place, s.ok = len(s.ok), append(s.ok, bucketCount{bucket: bucket})
	}
	s.ok[use.place].n++
}

func (f *worstFold) millis(b stats.Bucket) figure.Figure {
	if b == lostBucket {
		return figure.Figure(math.Inf(1))
	}
	return figure.Millis(f.buckets[b].longest)
}

func (f *worstFold) describe(s stretch) summary.Stretch {
	from := time.Duration(s.first) * f.slots.width
	d := summary.Stretch{
		From: figure.Millis(from), To: figure.Millis(from + slotsInStretch*f.slots.width),
		Iterations: s.due, Success: figure.Ratio(s.ok, s.due), P95: figure.None(),
	}
	if s.ok > 0 {
		d.P95 = f.millis(s.p95)
	}
	return d
}

// summarize needs s.Iterations and s.Rate. It goes by what the finder of incidents takes for usual.
func (f *worstFold) summarize(s *summary.Summary, usual *finder) {
	none := figure.None()
	s.Rate.Peak = none
	s.Worst = summary.Worst{
		Over: figure.Millis(cmp.Or(s.Run.Load.WorstOver, defaultWorstOver)), Stretches: []summary.Stretch{},
		Success: none, SuccessFrom: none, P95: none, P95From: none, P95WithLost: none,
	}
	w, worst := f.window.finished(f.slots.open), &s.Worst
	if w.looks == 0 {
		return
	}
	s.Rate.Peak = max(s.Rate.Asked, figure.Figure(1000*w.peak)/worst.Over) // None stays so
	leastOK, slowest := f.describe(w.leastOK), f.describe(w.slowest)
	worst.Success, worst.SuccessFrom = leastOK.Success, leastOK.From
	if slowest.P95.Known() {
		worst.P95, worst.P95From = slowest.P95, slowest.From
	}
	worst.P95WithLost, worst.Lost = f.millis(w.slowestWithLost.p95), w.slowestWithLost.lost()

	// Stretches that overlap are nearly one look, and the bound on a surprise is loose enough to cover the rest.
	part := stats.Part{Looks: max(1, 2*float64(w.looks)/slotsInStretch), Sharing: usual.sharing}
	f.addFailing(worst, w, part, s.Iterations.Total-s.Iterations.Unfinished)
	part.Sharing *= usual.clumping // retries after one overflow of a queue are slow together
	tail := f.describe(w.tail)
	if !(span{tail.From.Duration(), tail.To.Duration()}).touches(usual.flurries) {
		f.addSlow(worst, w, part, usual.slow)
	}
}

// addFailing names the stretch that most surely loses more iterations than the rest, if that is sure.
func (f *worstFold) addFailing(worst *summary.Worst, w *window, part stats.Part, total int64) {
	part.AllHits, part.AllTrials = float64(total-w.all.Count), float64(total)
	of := func(lost int64) stats.Part {
		part.Hits, part.Trials = float64(lost), float64(w.byLost[lost].due)
		return part
	}
	lost := slices.MaxFunc(slices.Sorted(maps.Keys(w.byLost)), func(a, b int64) int {
		return cmp.Compare(of(a).Surprise(), of(b).Surprise())
	})
	if of(lost).StandsOut() == stats.Yes {
		s := w.byLost[lost]
		named := f.describe(s)
		named.By, named.Usual = summary.BySuccess, figure.Ratio(w.all.Count-s.ok, total-s.due)
		worst.Stretches = append(worst.Stretches, named)
	}
}

// addSlow names the slowest stretch if more of it is slow than chance explains. In a steady queue neighbours are slow
// together, so its p95 must also stand out from those of the other stretches.
func (f *worstFold) addSlow(worst *summary.Worst, w *window, part stats.Part, slowFrom float64) {
	if w.tail.ok == 0 {
		return
	}
	quartile := f.millis(w.p95s.Ranked((w.p95s.Count + 3) / 4))
	usual := f.millis(w.p95s.Ranked((w.p95s.Count + 1) / 2))
	slow := stats.BucketOf(time.Duration(slowFactor * float64(usual) * float64(time.Millisecond)))
	part.Hits, part.Trials = float64(w.tailLatencies.Above(slow)), float64(w.tail.ok)
	part.AllHits, part.AllTrials = float64(w.all.Above(slow)), float64(w.all.Count)
	named := f.describe(w.tail)
	steady := stats.HighestOfSteady(float64(quartile), float64(usual), part.Looks)
	if part.StandsOut() == stats.Yes && float64(named.P95) > max(steady, slowFrom, slowFactor*float64(usual)) {
		named.By, named.Usual = summary.ByP95, usual
		worst.Stretches = append(worst.Stretches, named)
	}
}
