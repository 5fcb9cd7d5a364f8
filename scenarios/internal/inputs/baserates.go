package inputs

import (
	"slices"

	"github.com/jevprobe/probe/jev"
)

// BaseRates is how often each question's label is 1, by its digest.
func BaseRates(s Source) map[uint64]float64 {
	tallies := map[uint64]*tally{}
	s.tally(tallies)
	rates := make(map[uint64]float64, len(tallies))
	for digest, t := range tallies {
		// A few labels say little, so they start from an even split.
		const prior = 4
		rates[digest] = (t.ones + prior/2) / (t.labels + prior)
	}
	return rates
}

// HasLabels is false only for listed inputs of which none has a label.
func HasLabels(s Source) bool {
	listed, ok := s.(*Listed)
	if !ok {
		return true
	}
	for i := range listed.cases {
		if slices.ContainsFunc(listed.cases[i].Labels, func(label int) bool { return label != jev.NoLabel }) {
			return true
		}
	}
	return false
}

type tally struct{ ones, labels float64 }

func (t *tally) add(label int) {
	if label != jev.NoLabel {
		t.labels++
	}
	if label == 1 {
		t.ones++
	}
}

func (g *generated) tally(byDigest map[uint64]*tally) {
	sample := int64(20_000)
	if g.states > 0 {
		sample = min(sample, g.states)
	}
	for digest, key := range g.keys {
		t := new(tally)
		for n := range sample {
			t.add(g.generator.label(n, key))
		}
		byDigest[digest] = t
	}
}

// tally pools the wordings of one id, as reports do.
func (l *Listed) tally(byDigest map[uint64]*tally) {
	byID := map[string]*tally{}
	for i := range l.cases {
		for j, label := range l.cases[i].Labels {
			q := l.cases[i].Questions[j]
			t := byID[q.ID]
			if t == nil {
				t = new(tally)
				byID[q.ID] = t
			}
			t.add(label)
			byDigest[q.Digest] = t
		}
	}
	for digest, i := range l.digests {
		t := byID[l.shared[i].ID]
		if t != nil {
			byDigest[digest] = t
		}
	}
}
