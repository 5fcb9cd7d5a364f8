package comparison

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/compare"
)

// A comparer is one run of a Plan.
type comparer struct {
	*Plan
	evidence compare.Evidence
	spendCap study.SpendCap
	stride   int64 // between the first inputs of two rounds

	mu          sync.Mutex
	begun, most int // runs
	finished    []*compare.Series
}

// Run runs the rounds, confirms the winner on fresh seeds, and reports. Ending ctx stops it.
//
// Once a round has begun there is a result, even with an error. The error is
// ErrUnmet for Judging.FailOn, or if the requirements leave no variant to recommend.
func (p *Plan) Run(ctx context.Context) (*Result, error) {
	if err := p.Allowed(); err != nil {
		return nil, err
	}
	if err := results.WriteManifest(p.config.Out, results.ComparisonFile, p.manifest); err != nil {
		return nil, err
	}
	c := &comparer{Plan: p, evidence: p.manifest.evidence(), spendCap: study.SpendCap{Limit: p.maxCost()}}
	c.evidence.By, c.most = p.by, len(p.plans)*p.manifest.Rounds+p.repeats
	if !p.manifest.OnePass {
		c.most += 2 * p.manifest.Rounds
	}
	var all []int
	for i, plan := range p.plans {
		all, c.evidence.Arms[i].Gates = append(all, i), plan.Gates
		c.stride = max(c.stride, cmp.Or(plan.MostIterations(), 1_000_000))
	}
	for i, plan := range p.plans {
		c.evidence.Arms[i].States = statesOf(plan.State, c.stride)
	}
	err := c.rounds(ctx, measuring, p.manifest.Rounds, all)
	if !slices.ContainsFunc(c.evidence.Arms, begun) {
		return nil, err
	}
	result := compare.Judge(c.evidence)
	c.evidence.Earlier = result
	// A lone variant is stored to be a baseline, whose noise a later comparison may need.
	alone := len(all) == 1 && result.Variants[0].Summary.Calls.OK > 0
	if err == nil && (result.WantsRepeat || alone) {
		err = c.rounds(ctx, repeating, p.repeats, []int{0})
		result = compare.Judge(c.evidence)
	}
	if err == nil && result.Unconfirmed > 0 {
		err = c.rounds(ctx, confirming, p.manifest.Rounds, []int{0, result.Unconfirmed})
		result = compare.Judge(c.evidence)
	}
	concluded, unmet := p.config.conclude(result, c.evidence)
	return concluded, cmp.Or(err, unmet)
}

func begun(arm *compare.Arm) bool { return arm.Rounds.Summary() != nil }

// rounds gives each of the variants a turn in every round of a phase.
func (c *comparer) rounds(ctx context.Context, phase phase, rounds int, variants []int) error {
	if c.independent() {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0) + 1) // each holds a fold; one may be waiting for the disk
		for _, variant := range variants {
			group.Go(func() (err error) {
				for round := 0; round < rounds && err == nil; round++ {
					_, err = c.runRound(ctx, phase, variant, round)
				}
				c.share(phase, variant)
				return err
			})
		}
		return group.Wait()
	}
	shuffle := rand.New(rand.NewPCG(study.NthSeed(c.manifest.Seed, string(phase), -1), 0))
	for round := range rounds {
		// The shuffled order rotates, so that each variant takes every place in it before any is taken twice.
		if round%len(variants) == 0 {
			shuffle.Shuffle(len(variants), func(i, j int) { variants[i], variants[j] = variants[j], variants[i] })
		}
		dead := phase == measuring && round == 0
		for place := range variants {
			failed, err := c.runRound(ctx, phase, variants[(round+place)%len(variants)], round)
			if err != nil {
				return err
			}
			dead = dead && failed
		}
		if dead && !c.plans[0].Info.Simulated {
			return nil // more rounds would only hammer a target that is down
		}
	}
	return nil
}

// share lets a variant that has had its rounds keep its answers with an earlier one that got the same.
func (c *comparer) share(phase phase, variant int) {
	series := phase.series(c.evidence.Arms[variant])
	c.mu.Lock()
	defer c.mu.Unlock()
	series.ShareAnswers(c.finished)
	c.finished = append(c.finished, series)
}

// independent reports whether the order of the runs cannot matter.
func (c *comparer) independent() bool {
	return c.spendCap.Limit == 0 && !slices.ContainsFunc(c.plans, func(p study.Plan) bool { return !p.Alongside })
}

// runRound runs one round of a variant. It reports whether every call failed.
func (c *comparer) runRound(ctx context.Context, phase phase, variant, round int) (failed bool, err error) {
	arm, plan := c.evidence.Arms[variant], c.plans[variant]
	c.announce(fmt.Sprintf("%s %d of %d  %s", phase, round+1, c.manifest.Rounds, arm.Name))
	series, luck, place := phase.series(arm), measuring, round
	if phase == confirming {
		luck, place = confirming, c.manifest.Rounds+round
	}
	r := study.Run{
		Seed: study.NthSeed(plan.Info.Seed, string(luck), round),
		Dir:  phase.dir(c.config.Out, variant, round), Sinks: record.Sinks{series}, Brief: !c.judgesAnswers(plan),
	}
	r.Bare = r.Brief && len(c.by) == 0 && !series.NeedsMoreThanBare(plan.Gates)
	series.Brief = r.Brief && variant == 0 && phase != measuring // no report shows that summary
	if !plan.Info.Load.Replayed() {                              // replayed arrivals belong to their own cases
		r.FirstInput = int64(place) * c.stride
	}
	r.FirstInput += series.Start
	s, err := c.spendCap.Run(ctx, plan, r)
	if s == nil {
		return false, err
	}
	series.EndRound(s)
	return s.Calls.OK == 0 && s.Calls.Total > 0, err
}

// judgesAnswers reports whether a round's own figures of quality may be read. The series has those of all rounds.
func (c *comparer) judgesAnswers(plan study.Plan) bool {
	return slices.ContainsFunc(c.by, reports.Metric.OnQuality) ||
		slices.ContainsFunc(plan.Gates, reports.Gate.OnQuality)
}

func (c *comparer) announce(now string) {
	if c.config.Progress == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.config.Progress(study.Progress{Done: float64(c.begun) / float64(c.most), Now: now})
	c.begun++
}
