package evidence

import (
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

	scored map[[2]string]Scores // by question and score
	gaps   map[gapsOf][2]Gaps
}

// Twins pair the answers of series that got the same ones. Variants that differ only in how they send mostly do,
// and then all their pairings are one.
type Twins map[luck.Key]*Cases

// Pair is pairCases, but gives the same Cases for all series that have the same answers.
func (t Twins) Pair(base, other *Series, sameList bool) *Cases {
	key := base.answers.hash()
	if key != other.answers.hash() {
		return pairCases(base, other, sameList)
	}
	if t[key] == nil {
		t[key] = pairCases(base, base, sameList)
	}
	return t[key]
}

// pairCases knows a case by its place on one list of inputs, and by its state on two. One whose label changed pairs
// with nothing, and one with a label on one side only pairs as if it had none.
// sameList says that the inputs are the same, for records that cannot show it.
func pairCases(base, other *Series, sameList bool) *Cases {
	a, b := &base.answers, &other.answers
	c := &Cases{SameWorld: worldOf(&a.run) == worldOf(&b.run)}
	c.scored, c.gaps = map[[2]string]Scores{}, map[gapsOf][2]Gaps{}
	by := matchingFor(a, b, sameList)
	if by != unmatched {
		c.pairs, _ = pairBy(a, b, by)
	}
	c.Unpaired = len(a.all) > 0 && len(c.pairs) == 0
	return c
}

// SharesNoCase reports whether both series have answers, and none are about the same case.
func (s *Series) SharesNoCase(other *Series) bool {
	return len(other.answers.all) > 0 && pairCases(s, other, false).Unpaired
}

// A pair is both sides' answers to one question about one case.
type pair struct {
	base, other *answered
	// from and to are the two wordings of the question, whose options may be in different orders.
	from, to *record.Question
}

func (p pair) labelled() bool { return p.base.label != jev.NoLabel && p.other.label != jev.NoLabel }

// undeclared stands for a question that was made during the run.
var undeclared = new(record.Question)

// pairBy also counts the baseline's answers whose match the other side has at all.
func pairBy(base, other *answers, by matching) (pairs []pair, shared int) {
	pairs = make([]pair, 0, len(base.all))
	for ours, theirs := base.sortBy(by), other.sortBy(by); len(ours) > 0; {
		var group, facing []keyed
		group, ours = cutGroup(ours, ours[0].match)
		facing, theirs = cutGroup(theirs, group[0].match)
		if len(facing) == 0 {
			continue
		}
		shared += len(group)
		for _, k := range group {
			p := pair{base: k.answered, from: k.asked, to: facing[0].asked}
			if p.from == nil || p.to == nil {
				p.from, p.to = undeclared, undeclared
			}
			if withLabel(group, k.label) != nil && alike(p.from, p.to) {
				p.other = p.counterpart(group, facing)
			}
			if p.other != nil {
				pairs = append(pairs, p)
			}
		}
	}
	return pairs, shared
}

// counterpart chooses among the other side's answers to the same question about the same state.
func (p pair) counterpart(ours, theirs []keyed) *answered {
	if len(ours) == 1 && len(theirs) == 1 && (p.base.label == jev.NoLabel || theirs[0].label == jev.NoLabel) {
		return theirs[0].answered
	}
	label := translate(p.base.label, p.from, p.to)
	if label == jev.NoLabel && p.base.label != jev.NoLabel {
		return nil
	}
	return withLabel(theirs, label)
}

// withLabel is nil unless just one has the label.
func withLabel(all []keyed, label int) *answered {
	has := func(k keyed) bool { return k.label == label }
	i := slices.IndexFunc(all, has)
	if i < 0 || slices.ContainsFunc(all[i+1:], has) {
		return nil
	}
	return all[i].answered
}

// alike lets a choice gain, lose and reorder options, and a score reword its levels.
func alike(a, b *record.Question) bool {
	return a.Type == b.Type && (a.Type == jev.Choice || len(a.Options) == len(b.Options))
}

// translate finds an option of one wording in another, or gives jev.NoLabel, which is -1.
func translate(option int, from, to *record.Question) int {
	if from.Type != jev.Choice || option < 0 || option >= len(from.Options) {
		return option
	}
	if option < len(to.Options) && to.Options[option] == from.Options[option] {
		return option
	}
	return slices.Index(to.Options, from.Options[option])
}

// matched gives as many askings of each side, so that neither gains from having been asked
// more often. With shared set, the two sides met the same worlds, and each asking pairs within its own.
func (p pair) matched(shared bool) (base, other []asking) {
	n, inStep := min(len(p.base.askings), len(p.other.askings)), true
	for i := range n {
		inStep = inStep && p.base.askings[i].world == p.other.askings[i].world
	}
	if !shared || inStep {
		return p.base.askings[:n], p.other.askings[:n]
	}
	left := slices.Clone(p.other.askings)
	for _, a := range p.base.askings {
		i := slices.IndexFunc(left, func(b asking) bool { return a.world == b.world })
		if i >= 0 {
			base, other = append(base, a), append(other, left[i])
			left = slices.Delete(left, i, i+1)
		}
	}
	return base, other
}
