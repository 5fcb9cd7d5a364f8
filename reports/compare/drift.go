package compare

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/stats"
)

// maxAnswers bounds the memory of one run's Answers.
const maxAnswers = 50_000

// Answers keeps a run's answers, to be paired with another's. The zero value is ready.
type Answers struct {
	// FirstInput is the input of the run's first iteration.
	FirstInput int64

	run    record.Run
	kept   map[asked]given
	askers map[string]string // by question, the one node that asks it; empty where several do
}

// asked is a question about one input, at one node.
type asked struct {
	input          int64
	node, question string
}

type given struct {
	record.Answer
	call int64
	item int // the distinct case, or 0
}

// Add implements record.Sink. Of a node that an iteration visits many times, it keeps the first call.
func (a *Answers) Add(e record.Event) {
	if e.Run != nil {
		a.run, a.kept, a.askers = *e.Run, map[asked]given{}, map[string]string{}
	}
	if e.Call == nil {
		return
	}
	for _, answer := range e.Call.Answers {
		key := asked{a.FirstInput + e.Call.Iteration, e.Call.Node, answer.Question}
		if node, seen := a.askers[key.question]; !seen {
			a.askers[key.question] = key.node
		} else if node != key.node {
			a.askers[key.question] = ""
		}
		if old, seen := a.kept[key]; seen && e.Call.ID < old.call || !seen && len(a.kept) < maxAnswers {
			answer.Probabilities = slices.Clone(answer.Probabilities)
			a.kept[key] = given{answer, e.Call.ID, cmp.Or(e.Call.Item, e.Call.State)}
		}
	}
}

// find looks under another node too, since speculation moves a child's question into its parent's call.
func (a *Answers) find(key asked) (given, bool) {
	key.node = cmp.Or(a.askers[key.question], key.node)
	g, ok := a.kept[key]
	return g, ok
}

// pairsWith reports whether the same key means the same case in both. A mock makes up other answers on another seed.
func (a *Answers) pairsWith(b *Answers) bool {
	x, y := &a.run, &b.run
	return x.Scenario.Inputs == y.Scenario.Inputs && x.Scenario.Cases == y.Scenario.Cases && x.Scenario.States == y.Scenario.States &&
		(x.Seed == y.Seed || x.Target.Profile == "" && y.Target.Profile == "")
}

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
	const dust = 1e-9
	if e.Low > dust {
		d.Verdict = Changed
	} else if len(cases) > 1 || d.Moved == 0 {
		d.Verdict = Unchanged
	}
	return d
}
