package compare

import (
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

const (
	stretchCount = 10
	// singleRunMargin is how far apart two single runs must be in every
	// stretch. A run's calls share its queues and outages, so less could be luck.
	singleRunMargin = 0.10
)

// Split turns a series of one run into stretches of that run, in order of
// arrival, to stand in for rounds. replay must give the run's events again.
func (s *Series) Split(replay func(record.Sink) error) error {
	iterations := s.Summary().Iterations
	s.rounds, s.stretches = nil, true
	if iterations.Total < stretchCount {
		return nil
	}
	parts := &splitter{first: iterations.Warmup, total: iterations.Total}
	if err := replay(parts); err != nil {
		return err
	}
	for i := range parts.folds {
		s.rounds = append(s.rounds, measurable(parts.folds[i].Summary()))
	}
	return nil
}

// A splitter deals a run's events out to stretches, by iteration.
type splitter struct {
	first, total int64
	step         int64 // between the numbers of a shard's iterations
	folds        [stretchCount]*reports.Fold
}

func (p *splitter) Add(e record.Event) {
	var iteration int64
	switch {
	case e.IterationStart != nil:
		iteration = e.IterationStart.ID
	case e.Iteration != nil:
		iteration = e.Iteration.ID
	case e.CallStart != nil:
		iteration = e.CallStart.Iteration
	case e.Call != nil:
		iteration = e.Call.Iteration
	case e.Attempt != nil:
		iteration = e.Attempt.Iteration
	case e.Node != nil:
		iteration = e.Node.Iteration
	default:
		for i := range p.folds {
			if e.Run != nil {
				p.folds[i], p.step = reports.NewFold(), int64(e.Run.Shard.Processes())
			}
			p.folds[i].Add(e)
		}
		return
	}
	if place := iteration/p.step - p.first; place >= 0 && place < p.total {
		p.folds[place*stretchCount/p.total].Add(e)
	}
}
