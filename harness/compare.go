package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/html"
	"github.com/jevprobe/probe/scenarios"
)

// The size of a comparison.
const (
	DefaultRounds = 10
	MaxVariants   = 64
)

// A Variant is one of the configurations that are compared.
type Variant struct {
	// Settings are what sets it apart, and name it in reports.
	Settings []compare.Setting
	// Config is one round, of stagger if it has no scenario and no cases. Each round's seed is drawn
	// from Seed, so variants with the same Seed meet the same luck. Out and Progress are not used.
	Config Config
}

// Windows makes a variant of base with batching off, and one for each batch window.
func Windows(base Config, windows ...time.Duration) []Variant {
	base.Client.NoBatching, base.Client.Window = true, 0
	variants := []Variant{{[]compare.Setting{{Flag: "batch-window", Value: "off"}}, base}}
	for _, window := range windows {
		base.Client.NoBatching, base.Client.Window = false, window
		value := window.String()
		if window == 0 {
			value = "0"
		}
		variants = append(variants, Variant{[]compare.Setting{{Flag: "batch-window", Value: value}}, base})
	}
	return variants
}

// CompareConfig describes a comparison. The lowest spend cap among the variants covers all of it.
type CompareConfig struct {
	Variants []Variant // the first is the baseline
	Rounds   int       // 0 for DefaultRounds
	Judging
	Progress func(StudyProgress) // if set, called before each run, one call at a time
}

// Judging says how variants are judged, and where the reports go.
type Judging struct {
	By []string // metrics; none for iterations' p50 and p95
	// FailOn makes ErrUnmet of a variant that is compare.Worse or, with compare.Inconclusive, of one that is either.
	FailOn compare.Verdict
	Out    string // the folder; empty for none
}

// A ComparePlan is a CompareConfig in which every variant has been checked.
type ComparePlan struct {
	config   CompareConfig
	plans    []*Plan
	manifest comparisonManifest
	by       []reports.Metric
}

// A CompareResult is a comparison, and where it was written.
type CompareResult struct {
	*compare.Comparison
	Dir string `json:"-"`
}

// Compare is PrepareCompare and then Run.
func Compare(ctx context.Context, c CompareConfig) (*CompareResult, error) {
	p, err := PrepareCompare(c)
	if err != nil {
		return nil, err
	}
	return p.Run(ctx)
}

// PrepareCompare checks c. It sends and writes nothing.
func PrepareCompare(c CompareConfig) (*ComparePlan, error) {
	switch c.Rounds = cmp.Or(c.Rounds, DefaultRounds); {
	case len(c.Variants) == 0 || len(c.Variants) > MaxVariants:
		return nil, fmt.Errorf("--vary must make from 1 to %d variants, not %d", MaxVariants, len(c.Variants))
	case c.Rounds < 1 || c.Rounds > compare.MaxRounds:
		return nil, fmt.Errorf("--rounds must be from 1 to %d, not %d", compare.MaxRounds, c.Rounds)
	case len(c.Variants) == 1 && c.FailOn != "":
		return nil, errors.New("--fail-on needs a second variant to judge")
	}
	p := &ComparePlan{config: c, manifest: comparisonManifest{Format: manifestFormat, Seed: c.Variants[0].Config.Seed, Rounds: c.Rounds, By: c.By}}
	for i, v := range c.Variants {
		plan, err := p.prepareVariant(v.Config)
		if err == nil {
			p.by, err = c.metrics(&plan.run)
		}
		if err != nil && i > 0 {
			err = fmt.Errorf("variant %d: %w", i+1, err)
		}
		if err != nil {
			return nil, err
		}
		p.plans = append(p.plans, plan)
		p.manifest.add(v.Settings, plan)
	}
	return p, checkUnused(c.Out)
}

// prepareVariant loads a scenario and its cases once, however many variants have it.
func (p *ComparePlan) prepareVariant(c Config) (*Plan, error) {
	if err := checkRepeatable(&c); err != nil {
		return nil, err
	}
	c.Scenario, c.Out, c.Progress = withScenario(c.Scenario, "stagger"), "", nil
	for _, earlier := range p.plans {
		if reflect.DeepEqual(earlier.config.Scenario, c.Scenario) {
			return prepare(c, earlier.scenario)
		}
	}
	scenario, err := scenarios.Load(c.Scenario)
	if err != nil {
		return nil, err
	}
	return prepare(c, scenario)
}

// metrics checks j against a run.
func (j Judging) metrics(run *record.Run) (by []reports.Metric, err error) {
	if j.FailOn != "" && j.FailOn != compare.Worse && j.FailOn != compare.Inconclusive {
		return nil, fmt.Errorf("--fail-on is %q; choose worse or inconclusive", j.FailOn)
	}
	for _, name := range j.By {
		m, err := reports.ParseMetric(name, run.Scenario.Questions)
		if err != nil {
			return nil, fmt.Errorf("--by: %w", err)
		}
		if m.OnQuality() && run.Target.Default {
			return nil, fmt.Errorf("--by %q needs --target: without it the answers are the mock's, not Jev's (--target mock judges the mock)", name)
		}
		by = append(by, m)
	}
	return by, nil
}

// Allowed returns an error if any variant's load is too heavy for its target. Run calls it.
func (p *ComparePlan) Allowed() error {
	for _, plan := range p.plans {
		if err := plan.Allowed(); err != nil {
			return err
		}
	}
	return nil
}

// Estimate covers the rounds, the baseline's repeat, and a confirmation of the dearest variant.
func (p *ComparePlan) Estimate() StudyEstimate {
	runs := slices.Repeat([]int{p.config.Rounds}, len(p.plans))
	if rivals := p.plans[1:]; len(rivals) > 0 {
		dearest := slices.MaxFunc(rivals, func(a, b *Plan) int {
			x, y := a.Estimate(), b.Estimate()
			return cmp.Compare(*cmp.Or(x.Cost, &x.CostPer1000), *cmp.Or(y.Cost, &y.CostPer1000))
		})
		runs[0] *= 2
		runs[slices.Index(p.plans, dearest)] *= 2
	}
	runs[0]++
	var e StudyEstimate
	var targets []string
	for i, plan := range p.plans {
		e.add(plan, runs[i], plan.likelyLength())
		if name := plan.run.Target.Name; !slices.Contains(targets, name) {
			targets = append(targets, name)
		}
	}
	e.Target, e.MaxCost = strings.Join(targets, ", "), p.maxCost()
	return e
}

func (p *ComparePlan) maxCost() (limit float64) {
	for _, plan := range p.plans {
		if own := plan.run.MaxCost; own > 0 && (limit == 0 || own < limit) {
			limit = own
		}
	}
	return limit
}

// likelyLength is about how long a real-time run takes. It simulates the start of one to find out.
func (p *Plan) likelyLength() time.Duration {
	if p.run.Simulated {
		return 0
	}
	const sample = 500
	iterations, model := p.mostIterations(), *p
	if load := p.run.Load; load.Duration > 0 && (load.Iterations == 0 || load.Arrivals == Ramp) {
		return load.Duration
	}
	model.run.Simulated, model.config.Sink, model.settings.MaxCost = true, nil, 0
	model.run.Load.Iterations, model.run.Load.Warmup = min(iterations, sample), 0
	if model.profile == nil {
		model.profile, _ = mockgateway.Options{}.Resolve(map[string]string{"vercel": "vercel"}[p.run.Target.Name]) // both are built in
	}
	s, err := new(purse).take(context.Background(), turn{plan: &model})
	if err != nil || !s.Wall.Known() {
		return p.run.Load.Duration
	}
	length := time.Duration(float64(s.Wall) * float64(time.Millisecond) * max(1, float64(iterations)/sample))
	return min(length, cmp.Or(p.run.Load.Duration, length))
}

// conclude writes a comparison's reports, and gives the error that its verdicts call for.
func (j Judging) conclude(c *compare.Comparison, stored bool) (*CompareResult, error) {
	dir, err := writeStudy(j.Out, c, func(w io.Writer) error { return html.WriteComparison(w, c) })
	return &CompareResult{c, dir}, firstOf(err, j.unmet(c, stored))
}

func (j Judging) unmet(c *compare.Comparison, stored bool) error {
	if !slices.ContainsFunc(c.Variants, func(v *compare.Variant) bool { return v.Summary.Calls.OK > 0 || v.Summary.Calls.Total == 0 }) {
		return (&Result{Summary: c.Variants[0].Summary}).verdict()
	}
	for _, v := range c.Variants {
		if j.FailOn != "" && (v.Verdict == compare.Worse || v.Verdict == j.FailOn) {
			return fmt.Errorf("%w: --fail-on %s, and %s is %s", ErrUnmet, j.FailOn, reports.Plain(v.Name), v.Verdict)
		}
		if stored && v.Verdict != compare.Baseline && !v.Meets {
			return fmt.Errorf("%s: %w", reports.Plain(v.Name), (&Result{Summary: v.Summary}).unmet())
		}
	}
	meets := slices.ContainsFunc(c.Variants, func(v *compare.Variant) bool { return v.Meets })
	if !stored && (!meets || len(c.Variants) > 1 && c.Recommended == nil && c.Unconfirmed() == 0 && c.Complete && len(c.Variants[0].Summary.Gates) > 0) {
		return fmt.Errorf("%w by any variant that can be recommended", ErrUnmet)
	}
	return nil
}
