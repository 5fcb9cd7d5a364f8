package evidence

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/record"
)

// A match is equal for answers of two sides that are about the same thing. It keeps the order of places, and
// so of memory, since a series is paired with every other.
type match struct {
	place
	hash luck.Key
}

func (m match) compare(other match) int {
	return cmp.Or(m.round-other.round, cmp.Compare(m.number, other.number), cmp.Compare(m.hash, other.hash))
}

// keyed is an answer, with what it is matched by and the question that was put.
type keyed struct {
	match
	*answered
	asked *record.Question
}

// A matching is what shows that two answers are about the same case.
type matching int

const (
	unmatched matching = iota
	byPlace
	byID
	byDigest
	byDigestAndID
)

func (by matching) of(k *answered) match {
	question := luck.Key(0).For(k.question)
	switch by {
	case byPlace:
		return match{k.place, question}
	case byID:
		return match{hash: question.For(k.id)}
	case byDigest:
		return match{hash: question.With(k.digest)}
	}
	return match{hash: question.With(k.digest).For(k.id)}
}

// cutGroup gives the answers that have a match, and those that sort after them.
func cutGroup(sorted []keyed, m match) (group, rest []keyed) {
	for len(sorted) > 0 && sorted[0].compare(m) < 0 {
		sorted = sorted[1:]
	}
	n := 0
	for n < len(sorted) && sorted[n].match == m {
		n++
	}
	return sorted[:n], sorted[n:]
}

func matchingFor(base, other *answers, sameList bool) matching {
	if len(base.all) == 0 || len(other.all) == 0 {
		return unmatched
	}
	x, y := &base.run.Scenario, &other.run.Scenario
	digests := base.all[0].digest != 0 && other.all[0].digest != 0
	sameInputs := x.Inputs == y.Inputs || sameList && !digests
	switch {
	case sameInputs && x.Cases == y.Cases && x.States == y.States:
		return byPlace
	case !digests && idsAgree(base, other):
		return byID
	case !digests:
		return unmatched
	case base.all[0].item || other.all[0].item:
		return byDigestAndID // where cases ask different things about one state, only their ids tell them apart
	}
	return byDigest
}

// idsAgree reports whether ids can stand in for the digests that the first release's records lack. Every case
// must have an id of the user's, and labels must not show that the same ids were given to other cases.
func idsAgree(base, other *answers) bool {
	nameless := func(k *answered) bool { return k.id == "" || k.id == fmt.Sprintf("#%d", k.number) }
	if slices.ContainsFunc(base.all, nameless) || slices.ContainsFunc(other.all, nameless) {
		return false
	}
	pairs, shared := pairBy(base, other, byID)
	return 10*len(pairs) >= 9*shared
}

// sortBy keeps its last result, since a series is paired with every other.
func (a *answers) sortBy(by matching) []keyed {
	if a.sortedBy != by {
		questions := map[string]*record.Question{}
		for _, q := range a.run.Scenario.Questions {
			questions[q.Key] = &q
		}
		a.sortedBy, a.sorted = by, make([]keyed, len(a.all))
		for i, k := range a.all {
			a.sorted[i] = keyed{by.of(k), k, questions[k.question]}
		}
		// They came nearly in order, which suits this sort.
		slices.SortStableFunc(a.sorted, func(x, y keyed) int { return cmp.Or(x.compare(y.match), x.label-y.label) })
	}
	return a.sorted
}
