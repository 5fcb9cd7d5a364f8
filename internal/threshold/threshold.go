package threshold

import (
	"math"
	"slices"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
)

// usual are the allowances that every report shows.
var usual = []float64{0.01, 0.02, 0.05, 0.1}

// CheckAllowance refuses an allowance that no threshold could be chosen for. Zero is none.
func CheckAllowance(maxError float64) error {
	if maxError == 0 || maxError >= 1e-6 && maxError < 1 {
		return nil
	}
	return setting.MaxError.Errorf("must be from 0.0001%% to under 100%%, such as 2%% or 0.02")
}

// A Threshold is a promise, at 95% confidence: of the answers that it acts on, at most MaxError are wrong.
// A boolean's holds for each side, and so for both. Without the verdict yes, it acts on none.
type Threshold struct {
	MaxError float64       `json:"max_error"`
	Verdict  stats.Verdict `json:"verdict"`
	Quantity string        `json:"quantity"` // probability or confidence
	AtLeast  *float64      `json:"at_least"`
	AtMost   *float64      `json:"at_most"` // a boolean's false side

	Coverage figure.Figure `json:"coverage"`
	// CoverageInterval reaches up to the most that more cases could allow.
	CoverageInterval figure.Interval `json:"coverage_interval"`
	ErrorBound       figure.Figure   `json:"error_bound"` // of a boolean, the larger side's
	Acted            int64           `json:"acted"`       // distinct cases
	Wrong            int64           `json:"wrong"`       // among them
	Burden           *Burden         `json:"burden,omitempty"`

	// CasesNeeded is about how many in all would give a threshold, or a boolean's missing side.
	CasesNeeded int64             `json:"cases_needed,omitempty"`
	Scenario    map[string]string `json:"scenario,omitempty"` // the line that applies it, by kind of node
	MadeUp      bool              `json:"made_up,omitempty"`
	Derived     bool              `json:"confidence_derived,omitempty"`
}

// Advice is a question's thresholds.
type Advice struct {
	// Threshold is at the user's allowance. It is nil if there is no allowance, or no threshold that keeps it.
	Threshold *Threshold `json:"threshold"`
	// Thresholds are at the usual allowances and the user's, strictest first.
	Thresholds []Threshold `json:"thresholds,omitempty"`
	Evidence   *Cases      `json:"-"` // nil if no answer has a label and a quantity
}

// Advise chooses thresholds at the usual allowances, and at maxError unless it is 0.
func (c Cases) Advise(maxError float64) Advice {
	if c.count == 0 {
		return Advice{}
	}
	a := Advice{Evidence: &c}
	for _, allowed := range slices.Compact(slices.Sorted(slices.Values(append([]float64{maxError}, usual...)))) {
		if allowed == 0 {
			continue
		}
		t := c.Choose(allowed)
		a.Thresholds = append(a.Thresholds, t)
		if allowed == maxError && t.Verdict == stats.Yes {
			a.Threshold = &t
		}
	}
	return a
}

// Choose finds the loosest threshold that keeps its error within an allowance.
func (c *Cases) Choose(allowed float64) Threshold {
	t := Threshold{MaxError: allowed, Quantity: "confidence", MadeUp: c.MadeUp, Derived: c.Derived}
	if c.Type == jev.Boolean {
		t.Quantity = "probability"
	}
	var possible int64
	var bound float64
	growth := math.Inf(1)
	for side := range c.used() {
		p := c.sides[side].Promise(allowed, c.risk())
		possible += p.Possible
		switch p.Verdict {
		case stats.Yes:
			t.set(side, thresholdAt(side, p.Level))
			t.Acted, t.Wrong, bound = t.Acted+p.Cases, t.Wrong+p.Wrong, max(bound, p.Bounds(c.risk()).High)
		case stats.CannotTell:
			growth = min(growth, c.growth(side, allowed))
		}
	}
	t.Verdict = stats.Decide(t.Acted > 0, possible == 0)
	coverage := c.coverage(t.Acted)
	t.Coverage, t.ErrorBound = coverage.Value, figure.None()
	t.CoverageInterval = figure.Interval{Low: coverage.Low, High: c.coverage(possible).High}
	if t.Verdict == stats.Yes {
		t.ErrorBound, t.Scenario = figure.Figure(min(bound, allowed)), c.lines(t)
		t.Burden = c.burden(t)
	}
	if !math.IsInf(growth, 1) {
		t.CasesNeeded = int64(math.Ceil(growth*float64(c.count) - 1e-6))
	}
	return t
}

func (t *Threshold) set(side int, threshold float64) {
	if side == atLeast {
		t.AtLeast = &threshold
	} else {
		t.AtMost = &threshold
	}
}

// growth is how many times as many cases might settle a side. It is infinite if the side has none.
func (c *Cases) growth(side int, allowed float64) float64 {
	levels := &c.sides[side]
	growth := levels.GrowthToPromise(allowed, c.risk())
	if !math.IsInf(growth, 1) {
		return growth
	}
	// Every level had too many errors, which may be bad luck.
	return max(2, float64(stats.FewestToPromise(allowed, c.risk()))/float64(levels.From(0).Cases))
}
