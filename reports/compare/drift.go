package compare

import (
	"math"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/evidence"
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

// drift is nil when no answers pair up. With unlabelled set, it leaves out those that labels can judge.
func (p *pairing) drift(unlabelled bool) *Drift {
	moved, noise := p.cases.Gaps(p.repeat, unlabelled)
	if !p.cases.SameWorld || moved.Pairs == 0 {
		return nil
	}
	mean := func(g evidence.Gaps) stats.Bounded {
		return stats.Paired{Differences: g.Moved, Tests: p.answerTests()}.Directed()
	}
	e := mean(moved)
	d := &Drift{
		Pairs: int(moved.Pairs), Moved: figure.Figure(e.Value), Flipped: int(math.Round(moved.Flipped)),
		Noise: figure.None(), NoiseFlipped: figure.None(), Excess: unknown,
		identical: !moved.Novel, cases: len(moved.Moved),
	}
	excess := stats.Unknown()
	if len(noise.Moved) >= min(fewestRepeats, d.cases) {
		usual := mean(noise)
		excess = e.Minus(usual)
		d.Noise, d.Excess = figure.Figure(usual.Value), figure.Of(excess)
		d.NoiseFlipped = figure.Figure(noise.Flipped / noise.Pairs * moved.Pairs)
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
	case d == nil && p.cases.SameWorld && p.cases.Unpaired:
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
