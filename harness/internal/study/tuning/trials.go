package tuning

import (
	"cmp"
	"context"
	"fmt"
	"iter"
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

	seeds    []uint64 // of the runs in a trial of the search
	canned   bool     // the scenario's load does not depend on the answers
	arrivals arrivals

	tried     map[dispatch.Settings]*tune.Trial
	confirmed map[finalist]*tune.Trial
	storms    map[dispatch.Settings]bool

	mutex sync.Mutex
	made  []made
}

type finalist struct {
	dispatch.Settings
	round int
}

func (s *search) stopped() bool { return s.err != nil }

func (s *search) seed(kind string, n int) uint64 { return study.NthSeed(s.Seed, kind, n) }

// spiky reports whether the load's rate varies in the same way in every run.
func (s *search) spiky() bool {
	load := s.Run.Load
	return load.Stages+load.Traffic != "" || load.Ramped() || load.Replayed()
}

// together does jobs on all cores, and reports whether all were done.
func (s *search) together(jobs ...func() error) bool {
	if s.stopped() {
		return false
	}
	var group errgroup.Group
	group.SetLimit(1)
	if s.plan.Alongside {
		group.SetLimit(runtime.GOMAXPROCS(0))
	}
	for _, job := range jobs {
		group.Go(job)
	}
	s.err = group.Wait()
	return !s.stopped()
}

// usualTrials is about how many a search makes.
const usualTrials = 200

// try gives the trials of those settings that are no storm, all on the same seeds.
func (s *search) try(settings []dispatch.Settings) (trials []*tune.Trial) {
	s.advance("searching", max(usualTrials-len(s.tried), 40))
	var todo []*tune.Trial
	var jobs []func() error
	for _, c := range settings {
		if isStorm(c) {
			s.storms[c] = true
		} else if s.tried[c] == nil && c.Hedge < c.Timeout {
			t := s.NewTrial(c)
			t.ByRoom = s.spiky()
			s.tried[c], todo = t, append(todo, t)
			jobs = append(jobs, func() error { return s.measureOnce(t) })
		}
	}
	s.together(jobs...)
	for _, t := range todo {
		switch {
		case t.Summary == nil: // it was interrupted
			delete(s.tried, t.Client)
		case wasStorm(t):
			s.storms[t.Client] = true
		default:
			s.Note(t)
		}
	}
	for _, c := range settings {
		if s.tried[c] != nil && !s.storms[c] {
			trials = append(trials, s.tried[c])
		}
	}
	return trials
}

const (
	freshTimes = 5 // how many times longer than a trial of the search a confirmation is
	// What must hold in each run is confirmed by so many without a miss. Settings that miss in one run in 20 pass
	// 0.6% of the time, which leaves room for all the finalists.
	cleanRuns = 100
	// So many runs that all meet a percentile or a share settle it, where a load's shape keeps its interval wide.
	agreeingRuns = 20
)

// fresh is a long trial on seeds that the search has not seen, with all answers, and with the outages.
func (s *search) fresh(c dispatch.Settings, round int) *tune.Trial {
	t := s.confirmed[finalist{c, round}]
	if t != nil {
		return t
	}
	s.advance("confirming on fresh seeds", 2*freshTimes)
	t = s.NewTrial(c)
	runs, tried := freshTimes*len(s.seeds), cmp.Or(s.tried[c], s.Today)
	if s.spiky() && tried.Passed && !tried.Settled() {
		t.ByRuns, runs = true, max(runs, agreeingRuns)
	}
	seeds := func(yield func(uint64) bool) {
		for n := 0; n < runs || s.RunByRun() && n < cleanRuns && t.Missed == nil; n++ {
			if !yield(s.seed(fmt.Sprint("fresh ", round), n)) {
				return
			}
		}
	}
	long := func() error { return s.measure(t, seeds, Run{Sink: t}) }
	if !s.together(long, func() error { return s.runOutages(t) }) {
		return nil
	}
	s.confirmed[finalist{c, round}] = t
	return t
}

// survives reports whether settings get through the runs in which others missed.
func (s *search) survives(c dispatch.Settings, hard []uint64) bool {
	if len(hard) == 0 {
		return true
	}
	t := s.NewTrial(c)
	again := func() error { return s.measure(t, slices.Values(hard), Run{Canned: s.canned, Sink: lean{t}}) }
	return s.together(again) && t.Missed == nil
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
			return nil
		}
	}
	m := made{trial: t}
	if err := s.measure(t, slices.Values(s.seeds), Run{Canned: s.canned, Sink: lean{t}, Reach: &m.reach}); err != nil {
		return err
	}
	// Nodes are half of a summary's memory, and lean has left them partial.
	t.Summary.Nodes = slices.Delete(t.Summary.Nodes, 0, len(t.Summary.Nodes))
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.made = append(s.made, m)
	return nil
}

func (s *search) measure(t *tune.Trial, seeds iter.Seq[uint64], run Run) error {
	for seed := range seeds {
		run.Client, run.Seed = t.Client, seed
		if err := s.plan.Simulate(s.ctx, run); err != nil {
			return err
		}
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

// runOutages runs a trial's settings through an outage in which the target refuses, and one in which it is silent.
func (s *search) runOutages(t *tune.Trial) error {
	from := s.arrivals.outageFrom()
	when := profile.Schedule{From: profile.Duration(from), For: profile.Duration(outageLength)}
	run := func(fault profile.Fault) error {
		return s.plan.Simulate(s.ctx, Run{
			Client: t.Client, Seed: s.seed("outage", 0), Canned: s.canned, Faults: []profile.Fault{fault},
			Sink: t.AddOutage(fault.Hang != nil, from, outageLength),
		})
	}
	return cmp.Or(run(profile.Fault{Outage: &profile.Outage{Schedule: when}}),
		run(profile.Fault{Hang: &profile.Hang{Rate: 1, Schedule: when}}))
}

// advance says what the search is doing, with about so many trials left.
func (s *search) advance(now string, left int) {
	if s.plan.Progress != nil {
		s.plan.Progress(study.Progress{Done: float64(len(s.tried)) / float64(len(s.tried)+left), Now: now})
	}
}
