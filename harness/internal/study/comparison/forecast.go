package comparison

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/harness/internal/study"
)

// Estimate covers the rounds, the baseline's repeat, and a confirmation of the dearest variant.
func (p *Plan) Estimate() study.Total {
	runs := slices.Repeat([]int{p.manifest.Rounds}, len(p.plans))
	rivals := p.plans[1:]
	if len(rivals) > 0 && !p.manifest.OnePass {
		dearest := slices.MaxFunc(rivals, func(a, b study.Plan) int {
			x, y := a.Estimate(), b.Estimate()
			return cmp.Compare(*cmp.Or(x.Cost, &x.CostPer1000), *cmp.Or(y.Cost, &y.CostPer1000))
		})
		runs[0] *= 2
		runs[slices.IndexFunc(p.plans, func(v study.Plan) bool { return v.Runner == dearest.Runner })] *= 2
	}
	runs[0] += p.repeats
	var e study.Total
	var targets []string
	for i, plan := range p.plans {
		e.Add(plan, runs[i], plan.LikelyLength())
		name := plan.Info.Target.Name
		if !slices.Contains(targets, name) {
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
