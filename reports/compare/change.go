package compare

import (
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/evidence"
	"github.com/jevprobe/probe/reports/internal/gate"
)

// Two single runs must be this far apart in every stretch. A run's calls share its queues
// and outages, so less could be luck, and a process that is warming up loses some milliseconds.
const (
	singleRunMargins = 2 // times the margin
	singleRunMillis  = 10
)

// A Change is one metric of a variant, and its paired difference from the baseline.
type Change struct {
	Metric string        `json:"metric"`
	Unit   present.Unit  `json:"unit"`
	Value  figure.Figure `json:"value"` // over all rounds
	// Change is a fraction of the baseline's value if Relative, and otherwise in Unit.
	Change   figure.Estimate `json:"change"`
	Relative bool            `json:"relative"`
	Verdict  Judgement       `json:"verdict"`
	// FiniteOnly is set when failures made the metric infinite in some rounds, which Change leaves out.
	FiniteOnly bool `json:"finite_rounds_only,omitempty"`

	from     figure.Figure // the baseline's value
	bySurvey bool          // the luck of a profile's survey leaves it open, which no rounds can settle
	// rounds and cases say how many would settle the verdict, or 0. They are slow, and seldom wanted.
	rounds, cases func() int
}

func newChange(m gate.Metric, from, to figure.Figure) Change {
	none := func() int { return 0 }
	return Change{
		Metric: m.Name, Unit: m.Unit, Value: to, Change: unknown, Verdict: Inconclusive,
		from: from, rounds: none, cases: none,
	}
}

var unknown = figure.Of(stats.Unknown())

// change takes its evidence from where the metric has it: distinct cases, or else rounds.
func (p *pairing) change(m gate.Metric) Change {
	name := scoreName(m.Name)
	if evidence.HasScore(name) {
		return p.scoreChange(m, p.cases.Score(m.Question, name))
	}
	c := newChange(m, p.base.Value(m), p.other.Value(m))
	switch {
	case m.Name == success.Name:
		p.judgeSuccess(&c)
	case m.OnThreshold():
		p.judgeApart(&c, m)
	case m.OnQuality() && (p.singleRuns() || !p.base.Endless() || !p.other.Endless()):
		// Rounds on the same cases would agree, and prove nothing.
	default:
		p.judgeRounds(&c, m)
	}
	return c
}

// judgeApart tells two figures apart only if their intervals do not meet. A chosen threshold moves a long
// way on one case, so pairing the cases that it automates would find differences that are luck.
func (p *pairing) judgeApart(c *Change, m gate.Metric) {
	base, other := m.Measure(p.base.Summary()), m.Measure(p.other.Summary())
	e := stats.Bounded{
		Value: float64(other.Value - base.Value),
		Low:   float64(other.Low - base.High), High: float64(other.High - base.Low),
	}
	c.Change, c.Verdict = figure.Of(e), judge(e, shareMargin, 0, m.HigherIsBetter)
}

// singleRuns reports whether the stretches of one run on each side stand in for rounds.
func (p *pairing) singleRuns() bool { return p.base.IsSplit() && p.other.IsSplit() }

// values gives a metric in each round that both sides have.
func (p *pairing) values(m gate.Metric) (base, other []float64) {
	base, other = p.base.Values(m, p.singleRuns()), p.other.Values(m, p.singleRuns())
	n := min(len(base), len(other))
	return base[:n], other[:n]
}

// judgeSuccess never trusts rounds further than the count of failures allows:
// a few rounds with none, or with one each, agree exactly by chance.
func (p *pairing) judgeSuccess(c *Change) {
	base, other := p.values(success)
	if len(base) == 0 {
		return
	}
	each := min(p.base.IterationsPerRound(), p.other.IterationsPerRound())
	if p.singleRuns() {
		each /= float64(len(base))
	}
	paired := stats.Paired{Tests: p.loneTests()}
	flips := stats.Flips{Pairs: each * float64(len(base)), Tests: paired.Tests}
	for i := range base {
		d := other[i] - base[i]
		paired.Differences = append(paired.Differences, d)
		flips.Up, flips.Down = flips.Up+each*max(d, 0), flips.Down+each*max(-d, 0)
	}
	e := through(paired.Estimate(), float64(c.Value-c.from))
	if flips.Up+flips.Down > 0 || !p.twins() {
		e = e.Including(flips.Estimate())
	}
	fitted := p.fittedSuccess(e.Value)
	c.bySurvey = fitted.Low < fitted.High && judge(fitted, p.successMargin, 0, true) == Inconclusive
	e = e.Including(fitted)
	c.Change, c.Verdict = figure.Of(e), judge(e, p.successMargin, 0, true)
	if c.Verdict != Equivalent && math.Abs(e.Value) <= p.successMargin+dust {
		c.Verdict = Inconclusive
	}
	if !p.singleRuns() && len(base) > 1 {
		c.rounds = func() int {
			byCount := float64(flips.PairsToSettle(p.successMargin, int(MaxRounds*each))) / max(each, 1)
			return max(int(math.Ceil(byCount)), paired.PairsToSettle(-p.successMargin, p.successMargin, MaxRounds))
		}
	}
}

// judgeRounds leaves out the rounds in which failures made the metric infinite.
// The side that has more of them is then neither better nor equivalent.
func (p *pairing) judgeRounds(c *Change, m gate.Metric) {
	base, other := p.values(m)
	var from, to []float64
	infinite := 0 // the variant's rounds, less the baseline's
	for i := range base {
		a, b := math.IsInf(base[i], 1), math.IsInf(other[i], 1)
		switch {
		case !a && !b:
			from, to = append(from, base[i]), append(to, other[i])
		case !a:
			infinite++
		case !b:
			infinite--
		}
	}
	c.FiniteOnly = len(from) < len(base)
	both := slices.Concat(from, to)
	if len(both) == 0 || slices.ContainsFunc(both, math.IsNaN) {
		return
	}
	c.Relative = m.Unit != present.Share && m.Name != wait.Name && slices.Min(both) > 0
	p.judgeDifferences(c, m, from, to)
	favoursBase, favoursOther := c.Verdict != Better, c.Verdict != Worse
	contradicted := infinite > 0 && favoursOther || infinite < 0 && favoursBase
	if contradicted || c.FiniteOnly && p.singleRuns() {
		c.Verdict = Inconclusive
	}
}

func (p *pairing) judgeDifferences(c *Change, m gate.Metric, from, to []float64) {
	difference, within := func(a, b float64) float64 { return b - a }, shareMargin
	if c.Relative {
		difference, within = func(a, b float64) float64 { return math.Log(b / a) }, math.Log1p(margin)
	} else if m.Unit != present.Share {
		within = margin * max(slices.Max(from), slices.Max(to), 0)
	}
	paired := stats.Paired{Tests: p.metricTests()}
	for i := range from {
		paired.Differences = append(paired.Differences, difference(from[i], to[i]))
	}
	e, beyond := paired.Estimate(), 0.0
	if p.singleRuns() {
		e.Low, e.High, beyond = slices.Min(paired.Differences), slices.Max(paired.Differences), singleRunMargins*within
	} else {
		c.rounds = func() int { return paired.PairsToSettle(-within, within, MaxRounds) }
	}
	e = through(e, difference(float64(c.from), float64(c.Value)))
	fitted := p.fittedPercentile(e.Value, m, difference)
	c.bySurvey = fitted.Low < fitted.High && judge(fitted, within, beyond, m.HigherIsBetter) == Inconclusive
	e = e.Including(fitted)
	c.Verdict = judge(e, within, beyond, m.HigherIsBetter)
	simulated := p.base.Run().Simulated && p.other.Run().Simulated
	if p.singleRuns() && !simulated {
		slight := m.Unit == present.Milliseconds && math.Abs(float64(c.Value-c.from)) < singleRunMillis
		if slight || c.Verdict == Equivalent {
			c.Verdict = Inconclusive
		}
	}
	if c.Relative {
		e = stats.Bounded{Value: math.Expm1(e.Value), Low: math.Expm1(e.Low), High: math.Expm1(e.High)}
	}
	c.Change = figure.Of(e)
}

// through makes the difference between the two figures that are shown the value of an estimate, and
// widens the interval to it. The mean of the rounds' differences is near that, and not the same.
func through(e stats.Bounded, shown float64) stats.Bounded {
	if !figure.Figure(shown).Known() {
		return e
	}
	return exactly(shown).Including(e)
}

func exactly(value float64) stats.Bounded {
	return stats.Bounded{Value: value, Low: value, High: value}
}

// Range places the change's interval around the value, in the metric's unit.
func (c Change) Range() figure.Interval {
	e := c.Change
	if c.Relative {
		from := c.Value / (1 + e.Value)
		return figure.Interval{Low: from * (1 + e.Low), High: from * (1 + e.High)}
	}
	return figure.Interval{Low: c.Value + e.Low - e.Value, High: c.Value + e.High - e.Value}
}
