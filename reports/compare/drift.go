package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// A DriftVerdict says whether a variant's answers are the baseline's.
type DriftVerdict string

// The verdicts on answers.
const (
	Unchanged DriftVerdict = "within noise"
	Changed   DriftVerdict = "changed"
	Untested  DriftVerdict = "cannot tell" // the baseline was not asked twice, or there is only one case
)

// Drift sets how far a variant's answers lie from the baseline's against how
// far the baseline's move when it is asked again.
type Drift struct {
	Verdict DriftVerdict `json:"verdict"`
	Pairs   int          `json:"pairs"`
	// Moved and Noise are the mean probability that moves between options, in the variant and in the repeat.
	Moved reports.Figure `json:"moved"`
	Noise reports.Figure `json:"noise"`
	// Excess is Moved less Noise. Its interval counts distinct cases.
	Excess reports.Estimate `json:"excess"`
	// Flipped and NoiseFlipped count the answers whose pick differs.
	Flipped      int            `json:"flipped"`
	NoiseFlipped reports.Figure `json:"noise_flipped"`
}

// distance is the total variation between two answers to one question.
func distance(a, b record.Answer) float64 {
	if len(a.Probabilities) == 0 || len(a.Probabilities) != len(b.Probabilities) {
		if a.Value == b.Value && a.Pick != b.Pick {
			return 1
		}
		return min(math.Abs(a.Value-b.Value), 1)
	}
	var sum float64
	for i, p := range a.Probabilities {
		sum += math.Abs(p - b.Probabilities[i])
	}
	return sum / 2
}

// driftOf is nil when no answers pair up.
func driftOf(base, repeat, other *Answers, tests int) *Drift {
	if !base.pairsWith(other) {
		return nil
	}
	type tally struct{ excess, answers float64 }
	d, cases := &Drift{Verdict: Untested}, map[int64]tally{}
	repeated := len(repeat.kept) > 0
	// In order, so that the sums come out the same every time.
	for _, key := range slices.SortedFunc(maps.Keys(base.kept), func(a, b asked) int {
		return cmp.Or(cmp.Compare(a.input, b.input), cmp.Compare(a.node, b.node), cmp.Compare(a.question, b.question))
	}) {
		first := base.kept[key]
		varied, paired := other.kept[key]
		if base.askers[key.question] != "" {
			varied, paired = other.find(key)
		}
		again, twice := repeat.kept[key]
		if !paired || repeated && !twice {
			continue
		}
		moved, noise := distance(first.Answer, varied.Answer), distance(first.Answer, again.Answer)
		d.Pairs, d.Moved, d.Noise = d.Pairs+1, d.Moved+reports.Figure(moved), d.Noise+reports.Figure(noise)
		if varied.Pick != first.Pick {
			d.Flipped++
		}
		if again.Pick != first.Pick {
			d.NoiseFlipped++
		}
		which := cmp.Or(int64(first.item), key.input)
		cases[which] = tally{cases[which].excess + moved - noise, cases[which].answers + 1}
	}
	if d.Pairs == 0 {
		return nil
	}
	d.Moved, d.Noise = d.Moved/reports.Figure(d.Pairs), d.Noise/reports.Figure(d.Pairs)
	if !repeated {
		d.Noise, d.NoiseFlipped, d.Excess = reports.None(), reports.None(), unknown()
		return d
	}
	paired := stats.Paired{Tests: tests}
	for _, which := range slices.Sorted(maps.Keys(cases)) {
		paired.Differences = append(paired.Differences, cases[which].excess/cases[which].answers)
	}
	e := paired.Estimate()
	d.Excess = reports.Estimate{Value: reports.Figure(e.Value), Interval: reports.Interval{Low: reports.Figure(e.Low), High: reports.Figure(e.High)}}
	if e.Low > dust {
		d.Verdict = Changed
	} else if len(cases) > 1 || d.Moved == 0 {
		d.Verdict = Unchanged
	}
	return d
}
