package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/internal/stats"
)

// fitBilling gives the profile the target's count of tokens, if that is over a tenth from Jev's.
func (f *fitter) fitBilling() {
	billed := where(f.attempts, func(a *attempt) bool { return a.expected > 0 })
	if len(billed) == 0 {
		return
	}
	overhead := profile.JevBilling.PerRequest
	sizes := slice.Map(billed, func(a *attempt) float64 { return float64(a.expected) })
	bills := slice.Map(billed, func(a *attempt) float64 { return float64(a.tokens) })
	weights := slice.Map(sizes, func(size float64) float64 { return 1 / (size * size) })
	least, most := slices.Min(sizes), slices.Max(sizes)
	base, slope := stat.LinearRegression(sizes, bills, weights, false)
	if most < 1.5*least || slope < 0 { // the run does not show what a token adds
		base, slope = stat.LinearRegression(sizes, bills, weights, true)
	}
	b := &profile.Billing{
		PerRequest: stats.Significant(max(base+slope*overhead, 0), 3), PerToken: stats.Significant(slope, 3),
	}
	off := func(size float64) bool { return math.Abs(float64(b.Of(int(size)))/size-1) > 0.1 }
	if off(least) || off(most) {
		f.profile.Billing = b
		f.found("It bills %g tokens for a request and %g for each token in it, where Jev bills %g and 1.",
			b.PerRequest, b.PerToken, overhead)
	}
}
