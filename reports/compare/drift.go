package compare

import (
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
)

// fewestRepeats is how many cases must have been asked twice for their noise to be known.
const fewestRepeats = 10

// mostNoise stands in for noise that was not measured. It is ten times Jev's.
const mostNoise = 0.05

// driftWords are the verdicts on the claim that answers changed.
var driftWords = map[stats.Verdict]string{
	stats.Yes: string(Changed), stats.No: "within noise", stats.CannotTell: string(stats.CannotTell),
}

// Drift sets how far a variant's answers lie from the baseline's against how
// far the baseline's move when it is asked again.
type Drift struct {
	Verdict string `json:"verdict"` // changed, within noise or cannot tell
	Pairs   int    `json:"pairs"`   // questions about distinct cases
	// Moved and Noise are the mean probability that moves between options, in the variant and in the repeat.
	Moved figure.Figure `json:"moved"`
	Noise figure.Figure `json:"noise"`
	// Excess is Moved less Noise. Its interval counts distinct cases.
	Excess figure.Estimate `json:"excess"`
	// Flipped and NoiseFlipped count the pairs whose pick differs.
	Flipped      int           `json:"flipped"`
	NoiseFlipped figure.Figure `json:"noise_flipped"`

	changed       stats.Verdict
	identical     bool // no answer moved at all
	cases         int
	casesToSettle int
}

func (d *Drift) isChanged() bool { return d != nil && d.changed == stats.Yes }

// lacksNoise reports whether answers moved, and too few cases were asked twice to know by how much they would anyway.
func (d *Drift) lacksNoise() bool { return d != nil && !d.identical && !d.Noise.Known() }

// distance is the total variation between two answers, of which a is in the words of from and b in those of to.
func distance(a, b asking, from, to *record.Question) float64 {
	if len(a.Probabilities) == 0 || len(b.Probabilities) == 0 {
		if a.Value == b.Value && translate(a.Pick, from, to) != b.Pick {
			return 1
		}
		return min(math.Abs(a.Value-b.Value), 1)
	}
	var sum float64
	for _, q := range b.Probabilities {
		sum += q
	}
	for i, p := range a.Probabilities {
		if j := translate(i, from, to); j >= 0 && j < len(b.Probabilities) {
			sum -= 2 * min(p, b.Probabilities[j])
		}
		sum += p
	}
	return sum / 2
}

// moved reports whether the variant gave an answer that the baseline, in the same world, never did.
func (p pair) moved() bool {
	return slices.ContainsFunc(p.other.askings, func(b asking) bool {
		met := func(a asking) bool { return a.world == b.world }
		same := func(a asking) bool { return met(a) && distance(a, b, p.from, p.to) < dust }
		return slices.ContainsFunc(p.base.askings, met) && !slices.ContainsFunc(p.base.askings, same)
	})
}

// A gap sums how far apart answers are, and how often their picks differ.
type gap struct{ moved, flipped, n float64 }

// gapBetween leaves out the askings that have the same place in both lists, unless told not to. Where
// the lists overlap those are one asking, and on the mock they share their luck, which would hide noise.
func gapBetween(base, other []asking, from, to *record.Question, samePlaceToo bool) (g gap) {
	for i, a := range base {
		for j, b := range other {
			if a.world == b.world && (i != j || samePlaceToo) {
				g.moved += distance(a, b, from, to)
				g.flipped += oneIf(translate(a.Pick, from, to) != b.Pick)
				g.n++
			}
		}
	}
	return g
}

// gaps holds a gap for each distinct case, over its questions.
type gaps struct {
	index map[place]int
	cases []gap
	all   gap
}

func (s *gaps) add(at place, g gap) {
	if g.n == 0 {
		return
	}
	i, seen := s.index[at]
	if !seen {
		i, s.index[at], s.cases = len(s.cases), len(s.cases), append(s.cases, gap{})
	}
	for _, sum := range []*gap{&s.cases[i], &s.all} {
		sum.moved, sum.flipped, sum.n = sum.moved+g.moved/g.n, sum.flipped+g.flipped/g.n, sum.n+1
	}
}

func (s *gaps) estimate(tests int) stats.Bounded {
	paired := stats.Paired{Tests: tests}
	for _, g := range s.cases {
		paired.Differences = append(paired.Differences, g.moved/g.n)
	}
	return paired.Directed()
}

// drift is nil when no answers pair up.
func (p *pairing) drift(pairs []pair) *Drift {
	if !p.sameWorld() {
		return nil
	}
	moved, noise := gaps{index: map[place]int{}}, gaps{index: map[place]int{}}
	for _, c := range pairs {
		base := c.base.askings
		if again := p.repeat.index[c.base.subject]; again != nil {
			base = slices.Concat(base, again.askings)
		}
		twice := gapBetween(base, c.base.askings, c.from, c.from, false)
		noise.add(c.base.place, twice)
		moved.add(c.base.place, gapBetween(base, c.other.askings, c.from, c.to, twice.n == 0))
	}
	if moved.all.n == 0 {
		return nil
	}
	e := moved.estimate(p.answerTests())
	d := &Drift{
		Pairs: int(moved.all.n), Moved: figure.Figure(e.Value), Flipped: int(math.Round(moved.all.flipped)),
		Noise: figure.None(), NoiseFlipped: figure.None(), Excess: unknown(),
		identical: !slices.ContainsFunc(pairs, pair.moved), cases: len(moved.cases),
	}
	excess := stats.Unknown()
	if len(noise.cases) >= min(fewestRepeats, d.cases) {
		usual := noise.estimate(p.answerTests())
		excess = e.Minus(usual)
		d.Noise, d.Excess = figure.Figure(usual.Value), figures(excess)
		d.NoiseFlipped = figure.Figure(noise.all.flipped / noise.all.n * moved.all.n)
	}
	changed := !d.identical && excess.Above(dust) == stats.Yes
	if d.lacksNoise() {
		changed = e.Above(mostNoise) == stats.Yes
	}
	d.changed = stats.Decide(changed, !changed && (d.identical || excess.Below(shareMargin) == stats.Yes))
	d.Verdict = driftWords[d.changed]
	if d.changed == stats.CannotTell && d.Excess.High.Known() {
		// An interval narrows with the root of the cases.
		times := (excess.High - excess.Value) / max(excess.Value, shareMargin-excess.Value)
		d.casesToSettle = int(min(math.Ceil(float64(d.cases)*times*times)+1, maxCases))
	}
	return d
}

// judgeUnlabelled takes a few unmoved answers for proof only if the same questions went to the same model.
func (p *pairing) judgeUnlabelled(d *Drift) Judgement {
	switch {
	case d == nil && p.sameWorld() && len(p.cases) == 0 && len(p.base.answers.all) > 0:
		return Inconclusive
	case d == nil:
		return Equivalent // there is nothing to judge
	case d.changed == stats.Yes:
		return Changed
	case d.changed == stats.CannotTell:
		return Inconclusive
	}
	unseen := stats.Flips{Pairs: float64(d.cases), Tests: p.answerTests()}
	if p.sameAsking() || unseen.Estimate().Within(shareMargin) == stats.Yes {
		return Equivalent
	}
	d.casesToSettle = unseen.PairsToSettle(shareMargin, maxCases)
	return Inconclusive
}
