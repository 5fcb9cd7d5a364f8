package fold

import (
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
)

// byState holds a value for each distinct input, in pages made as they are
// needed, so that growing never copies and a damaged number costs one page.
type byState[T any] struct {
	pages map[int]*[statePage]T
}

const statePage = 256

func (b *byState[T]) at(state int) *T {
	number := int(uint(state) / statePage)
	page := b.pages[number]
	if page == nil {
		page = new([statePage]T)
		store(&b.pages, number, page)
	}
	return &page[uint(state)%statePage]
}

// stateFold notices inputs that are sent again, and whether they come back faster.
type stateFold struct {
	firstUser    byState[int64] // the iteration, plus 1
	repeats      bool
	fresh, again stats.Histogram // time on the wire
}

func (f *stateFold) add(c *record.Call, measured bool) {
	if c.State == 0 {
		return
	}
	first, wire := f.firstUser.at(c.State), &f.fresh
	if *first == 0 {
		*first = c.Iteration + 1
	} else if *first != c.Iteration+1 {
		f.repeats, wire = true, &f.again
	}
	if measured && c.Outcome == record.OK && c.Attempts == 1 {
		wire.Add(c.Wire)
	}
}

// Cache is the median times of new inputs and of repeated ones.
type Cache struct{ Fresh, Again figure.Figure }

// cache is nil unless repeated inputs surely took under a third of the time of new ones.
// A gap of a few milliseconds is not counted: a process that is warming up shows as much.
func (f *stateFold) cache() *Cache {
	fresh, again := f.fresh.Distribution().Estimate(0.5), f.again.Distribution().Estimate(0.5)
	if again.High < fresh.Low/3 && fresh.Low-again.High > 5 {
		return &Cache{figure.Figure(fresh.Value), figure.Figure(again.Value)}
	}
	return nil
}
