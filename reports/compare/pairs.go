package compare

import (
	"slices"

	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
)

// A pair is both sides' answers to one question about one case.
type pair struct {
	base, other *answered
	// from and to are the two wordings of the question, whose options may be in different orders.
	from, to *record.Question
}

func (p pair) labelled() bool { return p.base.label != jev.NoLabel }

// A match is equal for answers of two sides that are about the same thing.
type match struct {
	subject
	digest uint64
	id     string
}

// pairCases finds the answers that both sides have. On one list of inputs a case is known by its place.
// On two it is known by its state and its label, so that an id whose state or label changed pairs with nothing.
func pairCases(base, other *answers) (pairs []pair) {
	matchOf := matcher(base, other)
	if matchOf == nil {
		return nil
	}
	from, to := base.questions(), other.questions()
	wordings := map[string]*[2]record.Question{}
	theirs := uniqueMatches(other.all, matchOf)
	ours := uniqueMatches(base.all, matchOf)
	for _, k := range base.all {
		w := wordings[k.question]
		if w == nil {
			w = &[2]record.Question{from[k.question], to[k.question]}
			wordings[k.question] = w
		}
		key := matchOf(k)
		if ours[key] == nil || !alike(&w[0], &w[1]) {
			continue
		}
		key.label = translate(k.label, &w[0], &w[1])
		lost := k.label != jev.NoLabel && key.label == jev.NoLabel
		if found := theirs[key]; found != nil && !lost {
			pairs = append(pairs, pair{k, found, &w[0], &w[1]})
		}
	}
	return pairs
}

// matcher is nil if nothing shows which cases are the same.
func matcher(base, other *answers) func(*answered) match {
	x, y := &base.run.Scenario, &other.run.Scenario
	if x.Inputs == y.Inputs && x.Cases == y.Cases && x.States == y.States {
		return func(k *answered) match { return match{subject: k.subject} }
	}
	if len(base.all) == 0 || len(other.all) == 0 || base.all[0].digest == 0 || other.all[0].digest == 0 {
		return nil
	}
	// Where cases ask different things about one state, only their ids tell them apart.
	byID := base.all[0].item || other.all[0].item
	return func(k *answered) match {
		m := match{subject: subject{question: k.question, label: k.label}, digest: k.digest}
		if byID {
			m.id = k.id
		}
		return m
	}
}

// uniqueMatches holds nil for a match that several cases share.
func uniqueMatches(all []*answered, matchOf func(*answered) match) map[match]*answered {
	found := make(map[match]*answered, len(all))
	for _, k := range all {
		key := matchOf(k)
		if _, taken := found[key]; taken {
			k = nil
		}
		found[key] = k
	}
	return found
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
	if i := slices.Index(to.Options, from.Options[option]); i >= 0 {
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
		if i := slices.IndexFunc(left, func(b asking) bool { return inStep(a, b) }); i >= 0 {
			base, other = append(base, a), append(other, left[i])
			left = slices.Delete(left, i, i+1)
		}
	}
	return base, other
}

// sameWorld reports whether the two sides can be expected to give the same answers.
func (p *pairing) sameWorld() bool {
	return worldOf(&p.base.answers.run) == worldOf(&p.other.answers.run)
}

// SharesNoCase reports whether both series have answers, and none are about the same case.
func (s *Series) SharesNoCase(other *Series) bool {
	return len(s.answers.all) > 0 && len(other.answers.all) > 0 && len(pairCases(&s.answers, &other.answers)) == 0
}
