package harness

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
)

// Estimate covers the rounds, the baseline's repeat, and a confirmation of the dearest variant.
func (p *ComparePlan) Estimate() StudyForecast {
	runs := slices.Repeat([]int{p.manifest.Rounds}, len(p.plans))
	if rivals := p.plans[1:]; len(rivals) > 0 && !p.manifest.OnePass {
		dearest := slices.MaxFunc(rivals, func(a, b *Plan) int {
			x, y := a.Estimate(), b.Estimate()
			return cmp.Compare(*cmp.Or(x.Cost, &x.CostPer1000), *cmp.Or(y.Cost, &y.CostPer1000))
		})
		runs[0] *= 2
		runs[slices.Index(p.plans, dearest)] *= 2
	}
	runs[0] += p.repeats
	var e StudyForecast
	var targets []string
	for i, plan := range p.plans {
		e.add(plan, runs[i], plan.likelyLength())
		if name := plan.Info().Target.Name; !slices.Contains(targets, name) {
			targets = append(targets, name)
		}
	}
	e.Target, e.MaxCost = strings.Join(targets, ", "), p.maxCost()
	if p.manifest.OnePass {
		e.Notes = append(e.Notes, "only the questions or the model vary, so each variant is given each case once; "+
			"the baseline is asked again only if answers without labels move")
	}
	return e
}

// likelyLength is about how long a real-time run takes. It simulates the start of one to find out.
func (p *Plan) likelyLength() time.Duration {
	if p.run.Simulated {
		return 0
	}
	const sample = 500
	iterations, model := p.mostIterations(), *p
	if load := p.run.Load; load.Duration > 0 && (load.Iterations == 0 || load.Arrivals == shape.Ramp) {
		return load.Duration
	}
	model.run.Simulated, model.config.Sink, model.settings.MaxCost = true, nil, 0
	model.run.Load.Iterations, model.run.Load.Warmup = min(iterations, sample), 0
	if model.profile == nil {
		model.profile, _ = mockgateway.Options{}.Resolve(map[string]string{"vercel": "vercel"}[p.run.Target.Name]) // both are built in
	}
	s, err := new(spendCap).run(context.Background(), studyRun{plan: &model})
	if err != nil || !s.Wall.Known() {
		return p.run.Load.Duration
	}
	length := time.Duration(float64(s.Wall) * float64(time.Millisecond) * max(1, float64(iterations)/sample))
	return min(length, cmp.Or(p.run.Load.Duration, length))
}
