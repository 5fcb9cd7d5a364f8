package evidence

import (
	"sort"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/fold"
)

const stretchCount = 10

// A splitter cuts a single run into stretches, in order of arrival, to stand in for rounds.
type splitter struct {
	run    *record.Run
	firsts []int64 // each stretch's first iteration
	folds  []*reports.Fold
}

func (p *splitter) add(e record.Event) {
	switch {
	case e.Run != nil:
		p.run = e.Run
		return
	case e.End != nil:
		for _, f := range p.folds {
			f.Add(e)
		}
		return
	case e.IterationStart != nil:
		p.start(e.IterationStart)
	}
	iteration, _ := fold.IterationOf(e)
	later := sort.Search(len(p.firsts), func(i int) bool { return p.firsts[i] > iteration })
	if later > 0 {
		p.folds[later-1].Add(e)
	}
}

// start opens a stretch if the load has come another tenth of the way from its warm-up to its end.
func (p *splitter) start(it *record.IterationStart) {
	load := p.run.Load
	if load.IsWarmup(it) || len(p.folds) == stretchCount {
		return
	}
	n := int64(len(p.firsts))
	if n > 0 {
		byCount := load.Iterations > 0 && (it.ID-p.firsts[0])*stretchCount >= n*(load.Iterations-p.firsts[0])
		byTime := load.Duration > 0 && int64(it.Due-load.Warmup)*stretchCount >= n*int64(load.Duration-load.Warmup)
		if !byCount && !byTime || it.ID <= p.firsts[n-1] {
			return
		}
	}
	f := &reports.Fold{Brief: true} // answers are judged by the case
	f.Add(record.Event{Run: p.run})
	p.firsts, p.folds = append(p.firsts, it.ID), append(p.folds, f)
}

// summaries is empty for a run that was too short to fill every stretch.
func (p *splitter) summaries() (all []part) {
	if len(p.folds) == stretchCount {
		for _, f := range p.folds {
			all = append(all, partOf(f.Summary()))
		}
	}
	p.firsts, p.folds = nil, nil
	return all
}
