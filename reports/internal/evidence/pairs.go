package evidence

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// Cases are the answers that two series both have.
type Cases struct {
	pairs []pair
	// SameWorld is set when the two sides can be expected to give the same answers.
	SameWorld bool
	// Unpaired is set when the baseline has answers, and none has a counterpart.
	Unpaired bool
}

// Pair knows a case by its place on one list of inputs, and by its state on two. One whose label changed pairs
// with nothing, and one with a label on one side only pairs as if it had none.
// sameList says that the inputs are the same, for records that cannot show it.
func Pair(base, other *Series, sameList bool) Cases {
	a, b := &base.answers, &other.answers
	c := Cases{SameWorld: worldOf(&a.run) == worldOf(&b.run)}
	by := matchingFor(a, b, sameList)
	if by != unmatched {
		c.pairs = pairBy(a, b, by)
	}
	c.Unpaired = len(a.all) > 0 && len(c.pairs) == 0
	return c
}

// SharesNoCase reports whether both series have answers, and none are about the same case.
func (s *Series) SharesNoCase(other *Series) bool {
	return len(other.answers.all) > 0 && Pair(s, other, false).Unpaired
}

// Unlabelled leaves out the cases that labels can judge.
func (c Cases) Unlabelled() Cases {
	c.pairs = slices.DeleteFunc(slices.Clone(c.pairs), pair.labelled)
	return c
}

// A pair is both sides' answers to one question about one case.
type pair struct {
	base, other *answered
	// from and to are the two wordings of the question, whose options may be in different orders.
	from, to *record.Question
}

func (p pair) labelled() bool { return p.base.label != jev.NoLabel && p.other.label != jev.NoLabel }

// A match is a hash that is equal for answers of two sides that are about the same thing.
type match = luck.Key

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
		return question.With(uint64(k.round)).With(uint64(k.number))
	case byID:
		return question.For(k.id)
	case byDigest:
		return question.With(k.digest)
	}
	return question.With(k.digest).For(k.id)
}

func pairBy(base, other *answers, by matching) []pair {
	ours, theirs := base.grouped(by), other.grouped(by)
	from, to := base.questions(), other.questions()
	pairs := make([]pair, 0, len(base.all))
	for _, k := range base.all {
		p, key := pair{base: k, from: from[k.question], to: to[k.question]}, by.of(k)
		if p.from == nil || p.to == nil {
			p.from, p.to = new(record.Question), new(record.Question) // a question that was made during the run
		}
		group := ours[key]
		if withLabel(group, k.label) == nil || !alike(p.from, p.to) {
			continue
		}
		p.other = p.counterpart(group, theirs[key])
		if p.other != nil {
			pairs = append(pairs, p)
		}
	}
	return pairs
}

// counterpart chooses among the other side's answers to the same question about the same state.
func (p pair) counterpart(ours, theirs []*answered) *answered {
	if len(ours) == 1 && len(theirs) == 1 && (p.base.label == jev.NoLabel || theirs[0].label == jev.NoLabel) {
		return theirs[0]
	}
	label := translate(p.base.label, p.from, p.to)
	if label == jev.NoLabel && p.base.label != jev.NoLabel {
		return nil
	}
	return withLabel(theirs, label)
}

// withLabel is nil unless just one has the label.
func withLabel(all []*answered, label int) *answered {
	has := func(k *answered) bool { return k.label == label }
	i := slices.IndexFunc(all, has)
	if i < 0 || slices.ContainsFunc(all[i+1:], has) {
		return nil
	}
	return all[i]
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
	theirs := other.grouped(byID)
	shared := slices.DeleteFunc(slices.Clone(base.all), func(k *answered) bool { return theirs[byID.of(k)] == nil })
	return 10*len(pairBy(base, other, byID)) >= 9*len(shared)
}

// grouped keeps its last result, since a series is paired with every other.
func (a *answers) grouped(by matching) map[match][]*answered {
	if a.groupedBy != by {
		a.groupedBy, a.groups = by, make(map[match][]*answered, len(a.all))
		for _, k := range a.all {
			key := by.of(k)
			a.groups[key] = append(a.groups[key], k)
		}
	}
	return a.groups
}

// alike lets a choice gain, lose and reorder options, and a score reword its levels.
func alike(a, b *record.Question) bool {
	return a.Type == b.Type && (a.Type == jev.Choice || len(a.Options) == len(b.Options))
}

// translate finds an option of one wording in another, or gives jev.NoLabel.
func translate(option int, from, to *record.Question) int {
	if from.Type != jev.Choice || option < 0 || option >= len(from.Options) {
		return option
	}
	if option < len(to.Options) && to.Options[option] == from.Options[option] {
		return option
	}
	i := slices.Index(to.Options, from.Options[option])
	if i >= 0 {
		return i
	}
	return jev.NoLabel
}

// matched gives as many askings of each side, so that neither gains from having been asked
// more often. With shared set, the two sides met the same worlds, and each asking pairs within its own.
func (p pair) matched(shared bool) (base, other []asking) {
	n := min(len(p.base.askings), len(p.other.askings))
	inStep := func(a, b asking) bool { return a.world == b.world }
	if !shared || slices.EqualFunc(p.base.askings[:n], p.other.askings[:n], inStep) {
		return p.base.askings[:n], p.other.askings[:n]
	}
	left := slices.Clone(p.other.askings)
	for _, a := range p.base.askings {
		i := slices.IndexFunc(left, func(b asking) bool { return inStep(a, b) })
		if i >= 0 {
			base, other = append(base, a), append(other, left[i])
			left = slices.Delete(left, i, i+1)
		}
	}
	return base, other
}
