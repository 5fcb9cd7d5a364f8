package tuning

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/tune"
)

// A search is a tuning under way. It runs trials, each once.
type search struct {
	*tune.Tuning
	plan *Plan
	ctx  context.Context
	err  error // the first, which ends the search

	runs     int  // in a trial of the search
	canned   bool // the scenario's load does not depend on the answers
	arrivals arrivals

	tried     map[dispatch.Settings]*tune.Trial
	confirmed map[finalist]*tune.Trial
	storms    map[dispatch.Settings]bool

	mutex sync.Mutex
	done  int // runs
	made  []made
}

type finalist struct {
	dispatch.Settings
	round int
}

func (s *search) stopped() bool { return s.err != nil }

func (s *search) seed(kind string, n int) uint64 { return study.NthSeed(s.Seed, kind, n) }

// together does n jobs on all cores, and reports whether all were done.
func (s *search) together(n int, job func(i int) error) bool {
	var group errgroup.Group
	group.SetLimit(1)
	if s.plan.Alongside {
		group.SetLimit(runtime.GOMAXPROCS(0))
	}
	for i := 0; i < n && !s.stopped(); i++ {
		group.Go(func() error { return job(i) })
	}
	s.err = cmp.Or(s.err, group.Wait())
	return !s.stopped()
}

// try gives the trials of those settings that are no storm, all on the same seeds.
func (s *search) try(settings []dispatch.Settings) (trials []*tune.Trial) {
	var todo []*tune.Trial
	for _, c := range settings {
		queued := slices.ContainsFunc(todo, func(t *tune.Trial) bool { return t.Client == c })
		switch {
		case isStorm(c) || s.storms[c]:
			s.storms[c] = true
		case s.tried[c] == nil && !queued && c.Hedge < c.Timeout:
			todo = append(todo, s.NewTrial(c))
		}
	}
	s.together(len(todo), func(i int) error { return s.measureOnce(todo[i]) })
	for _, t := range todo {
		switch {
		case t.Summary == nil: // it was interrupted
		case wasStorm(t):
			s.storms[t.Client] = true
		default:
			s.tried[t.Client] = t
			s.Note(t)
		}
	}
	for _, c := range settings {
		if s.tried[c] != nil {
			trials = append(trials, s.tried[c])
		}
	}
	return trials
}

// freshTimes is how many times longer than a trial of the search a confirmation is.
const freshTimes = 5

// fresh is a long trial on seeds that the search has not seen, with all answers, and with the outages.
func (s *search) fresh(c dispatch.Settings, round int) *tune.Trial {
	t := s.confirmed[finalist{c, round}]
	if t != nil {
		return t
	}
	t = s.NewTrial(c)
	jobs := []func() error{
		func() error { return s.measure(t, fmt.Sprint("fresh ", round), freshTimes*s.runs, Run{Sink: t}) },
		func() error { return cmp.Or(s.runOutage(t, false), s.runOutage(t, true)) },
	}
	if !s.together(len(jobs), func(i int) error { return jobs[i]() }) {
		return nil
	}
	s.confirmed[finalist{c, round}] = t
	return t
}

// made is a trial of the search that was simulated.
type made struct {
	trial *tune.Trial
	reach dispatch.Reach
}

// measureOnce measures a trial of the search, unless an earlier one differs only in limits that it never reached.
func (s *search) measureOnce(t *tune.Trial) error {
	s.mutex.Lock()
	earlier := s.made
	s.mutex.Unlock()
	for _, m := range earlier {
		if m.reach.Alike(m.trial.Client, t.Client) {
			t.Repeat(m.trial)
			for range s.runs {
				s.advance(false)
			}
			return nil
		}
	}
	m := made{trial: t}
	if err := s.measure(t, "search", s.runs, Run{Canned: s.canned, Sink: lean{t}, Reach: &m.reach}); err != nil {
		return err
	}
	// Nodes are half of a summary's memory, and lean has left them partial.
	t.Summary.Nodes = slices.Delete(t.Summary.Nodes, 0, len(t.Summary.Nodes))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.made = append(s.made, m)
	return nil
}

func (s *search) measure(t *tune.Trial, seeds string, runs int, run Run) error {
	for n := range runs {
		run.Client, run.Seed = t.Client, s.seed(seeds, n)
		if err := s.plan.Simulate(s.ctx, run); err != nil {
			return err
		}
		s.advance(seeds != "search")
	}
	t.Judge()
	return nil
}

// lean spares a fold what no requirement of a search reads: answers, nodes, and the provider's share of the time.
type lean struct{ trial *tune.Trial }

func (l lean) Add(e record.Event) {
	switch {
	case e.Node != nil:
		return
	case e.Call != nil:
		e.Call.Answers = e.Call.Answers[:0]
	case e.Attempt != nil:
		e.Attempt.Provider, e.Attempt.Model = 0, ""
	}
	l.trial.Add(e)
}

// runOutage runs a trial's settings through an outage.
func (s *search) runOutage(t *tune.Trial, silent bool) error {
	when := profile.Schedule{From: profile.Duration(s.arrivals.outageFrom()), For: profile.Duration(outageLength)}
	fault := profile.Fault{Outage: &profile.Outage{Schedule: when}}
	if silent {
		fault = profile.Fault{Hang: &profile.Hang{Rate: 1, Schedule: when}}
	}
	return s.plan.Simulate(s.ctx, Run{
		Client: t.Client, Seed: s.seed("outage", 0), Canned: s.canned, Faults: []profile.Fault{fault},
		Sink: t.AddOutage(silent, s.arrivals.outageFrom(), outageLength),
	})
}

// usualTrials is about how many a tuning makes, with a confirmation counted by its length.
const usualTrials = 230

// advance counts a run, and says how far the search has come.
func (s *search) advance(confirming bool) {
	if s.plan.Progress == nil {
		return
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.done++
	if s.done%s.runs != 0 {
		return
	}
	trials, now := s.done/s.runs, "searching"
	left := max(usualTrials-trials, 40)
	if confirming {
		left, now = 2*freshTimes, "confirming on fresh seeds"
	}
	s.plan.Progress(study.Progress{Done: float64(trials) / float64(trials+left), Now: now})
}
