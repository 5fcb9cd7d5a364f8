package tuning

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/tune"
)

// find searches the library's own options and then all settings, and confirms the best of each.
func (s *search) find() {
	library := s.Library()
	own := newSpace(library.Own(s.Run.Client), library.Sets)
	all := newSpace(dispatch.AsPreset(s.Run.Client, library.Preset), func(setting.Name) bool { return true })
	ownRanked := s.explore(own, nil)
	allRanked := s.explore(all, ownRanked)
	s.Options, s.Wrapper = cmp.Or(ownRanked...), cmp.Or(allRanked...) // the best so far, if there is any
	today := s.fresh(s.Run.Client, 0)
	options, wrapper := s.confirm(own, ownRanked, today), s.confirm(all, allRanked, today)
	if s.stopped() {
		return
	}
	s.Today, s.Options, s.Wrapper, s.Complete = today, options, wrapper, true
	// The wider search may find, among the library's own options, what the narrow one missed.
	if library.Own(wrapper.Client) == wrapper.Client && s.order(own)(wrapper, options) < 0 {
		s.Options = wrapper
	}
}

// explore descends from today's settings and from eager ones. It gives all that it tried and known, best first.
func (s *search) explore(sp space, known []*tune.Trial) []*tune.Trial {
	seen := slices.Clone(known)
	// step tries some moves, and gives the best of them unless that is no better than where it stands.
	step := func(at *tune.Trial, moves ...dispatch.Settings) *tune.Trial {
		for _, t := range s.try(moves) {
			if !slices.Contains(seen, t) {
				seen = append(seen, t)
			}
			if at == nil || s.order(sp)(t, at) < 0 {
				at = t
			}
		}
		return at
	}
	descend := func(at *tune.Trial) {
		for before := (*tune.Trial)(nil); at != before; {
			before = at
			for _, a := range sp.axes {
				at = step(at, a.Along(at.Client)...)
			}
		}
	}
	usual := time.Duration(float64(s.Today.Summary.Attempts.Warm.P50) * float64(ms))
	descend(step(nil, withoutStorm(sp.start)))
	descend(step(nil, withoutStorm(sp.eager(4*usual))))
	for len(seen) > 0 {
		best := slices.MinFunc(seen, s.order(sp))
		moved := step(best, sp.diagonals(best.Client)...)
		if moved == best {
			break
		}
		descend(moved)
	}
	slices.SortStableFunc(seen, s.order(sp))
	return seen
}

// withoutStorm takes attempts away until settings are no storm.
func withoutStorm(s dispatch.Settings) dispatch.Settings {
	for isStorm(s) {
		s.Attempts--
	}
	return s
}

// mostFinalists bounds the tries on fresh seeds, each of which is a chance to pass by luck.
const mostFinalists = 4

// confirm gives the first of the ranked trials that holds on fresh seeds, or else the nearest.
// After one that fails, only those with more room to spare are worth a try. A rare event leaves no sign of that in
// the search's few runs, so they must also get through some of the runs that the others missed in.
func (s *search) confirm(sp space, ranked []*tune.Trial, today *tune.Trial) *tune.Trial {
	var finalists []*tune.Trial
	var last *tune.Trial
	var hard []uint64
	for _, t := range ranked {
		roomier := last == nil || t.Passed && (len(hard) > 0 || t.Strain <= 0.9*last.Strain)
		if !roomier || !s.survives(t.Client, hard) {
			continue
		}
		fresh := s.fresh(t.Client, len(finalists))
		if fresh == nil {
			return nil
		}
		if wasStorm(fresh) || fresh.Prolongs(today) {
			s.storms[t.Client] = true
			continue
		}
		finalists, last = append(finalists, fresh), t
		hard = append(hard, fresh.Missed[:min(len(fresh.Missed), 4)]...)
		if fresh.Verdict == stats.Yes || len(finalists) == mostFinalists {
			break
		}
	}
	if len(finalists) == 0 {
		return today
	}
	return slices.MinFunc(finalists, s.order(sp))
}
