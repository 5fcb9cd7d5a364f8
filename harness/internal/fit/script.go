package fit

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// A script is the calls of one recorded iteration. It stands in for the
// scenario and its states, which a record does not hold.
type script struct {
	due   time.Duration
	steps []*step
	first []*step // those that follow no other
	// failedAt is when its last call to fail did, if failed.
	failedAt time.Duration
	failed   bool
}

type step struct {
	*call
	wait      time.Duration // after the iteration is due, or the step before it ends
	next      []*step
	questions jev.Questions
	state     jev.State
	// unwanted is set if the scenario cancelled the call, and not because another had failed.
	unwanted bool
}

const (
	maxQuestions = 4096
	// sameTurn is how soon after one call's end another must be due to count as waiting for it.
	sameTurn = time.Millisecond
)

// standIns returns distinct questions that cost next to no tokens.
func standIns(n int) (jev.Questions, error) {
	questions := make(jev.Questions, n)
	for i := range questions {
		id := strconv.Itoa(i)
		q, err := jev.NewQuestion(jev.Boolean, id)
		if err != nil {
			return nil, err
		}
		questions[i] = jev.Named{ID: id, Question: q}
	}
	return questions, nil
}

// scripts returns the iterations in the order in which they were due.
func (s *sample) scripts() ([]*script, error) {
	most := 0
	for _, r := range s.requests { // some never reached the target, and so have no attempt
		most = max(most, r.questions)
	}
	pool, err := standIns(most)
	if err != nil {
		return nil, err
	}
	const digitsPerToken = 2.35                          // as jev estimates them
	filler := strings.Repeat("1", 30_000*digitsPerToken) // within the limit on a state
	byID, dealt := map[int64]*script{}, map[int64]int{}
	for i := range s.calls {
		c := &s.calls[i]
		if c.request == 0 && c.outcome == record.Cancelled {
			continue
		}
		// A request's calls share its questions out, and a state that brings it to its size.
		r := cmp.Or(s.requests[c.request], s.attempts[0].request)
		place := dealt[c.request] % r.calls
		dealt[c.request]++
		from := min(place*r.questions/r.calls, r.questions-1)
		st := &step{call: c, questions: pool[from:max((place+1)*r.questions/r.calls, from+1)]}
		missing := r.tokens - (&jev.Request{Questions: pool[:r.questions]}).EstimateTokens()
		digits := int(math.Round(digitsPerToken * float64(missing)))
		st.state = jev.State{JSON: filler[:min(max(digits, 1), len(filler))],
			Canonical: strconv.FormatInt(c.request, 10)}

		if byID[c.iteration] == nil {
			byID[c.iteration] = &script{due: s.starts[c.iteration].Due}
		}
		byID[c.iteration].add(st)
	}
	var scripts []*script
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		scripts = append(scripts, byID[id])
	}
	slices.SortStableFunc(scripts, func(a, b *script) int { return cmp.Compare(a.due, b.due) })
	return scripts, nil
}

// add takes the steps in the order of their ends.
func (sc *script) add(st *step) {
	i := sort.Search(len(sc.steps), func(i int) bool { return sc.steps[i].end > st.due }) - 1
	if i >= 0 && st.due-sc.steps[i].end <= sameTurn {
		sc.steps[i].next = append(sc.steps[i].next, st)
	} else {
		st.wait, sc.first = max(st.due-sc.due, 0), append(sc.first, st)
	}
	sc.steps = append(sc.steps, st)
	st.unwanted = st.outcome == record.Cancelled && (!sc.failed || st.end-sc.failedAt > sameTurn)
	if st.outcome == record.Failed {
		sc.failed, sc.failedAt = true, st.end
	}
}

// failsFast reports whether the scenario cancels an iteration's other calls when one fails.
func failsFast(scripts []*script) bool {
	return slices.ContainsFunc(scripts, func(sc *script) bool {
		return slices.ContainsFunc(sc.steps,
			func(st *step) bool { return st.outcome == record.Cancelled && !st.unwanted })
	})
}
