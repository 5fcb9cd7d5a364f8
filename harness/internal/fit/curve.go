package fit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/slice"
)

// A curve is the mock's median: linear between knots of load and level beyond them, plus a cost for size.
type curve struct {
	knots    []int // at least one
	above    []int // a question's cost changes after so many
	byTokens bool
	// values has the median at each knot, the cost of a question past each of above, and that of 1,000 tokens.
	values []float64
}

// maxKnots keeps a curve's weights on the stack.
const (
	maxKnots  = 20
	maxValues = maxKnots + 4
)

// weights fills w, which is all zero, with what each of the curve's values is multiplied by.
func (c *curve) weights(w []float64, p point) {
	next, _ := slices.BinarySearch(c.knots, p.load)
	switch next {
	case 0:
		w[0] = 1
	case len(c.knots):
		w[next-1] = 1
	default:
		w[next] = float64(p.load-c.knots[next-1]) / float64(c.knots[next]-c.knots[next-1])
		w[next-1] = 1 - w[next]
	}
	questions := p.questions
	for i, above := range slices.Backward(c.above) {
		w[len(c.knots)+i] = float64(max(questions-above, 0))
		questions = min(questions, above)
	}
	if c.byTokens {
		w[len(c.knots)+len(c.above)] = float64(p.tokens) / 1000
	}
}

func (c *curve) median(p point) float64 {
	var w [maxValues]float64
	c.weights(w[:], p)
	return c.sum(w[:])
}

func (c *curve) sum(weights []float64) (sum float64) {
	for i, value := range c.values {
		sum += weights[i] * value
	}
	return max(sum, 1)
}

// excess is the logarithm of a point's time over what the curve expects.
func (c *curve) excess(p point) float64 { return math.Log(max(p.time, 1) / (c.median(p) + p.cold)) }

// solve finds the values with the least error in the logarithm of time, by Gauss-Newton steps.
// None is negative, and an outlier counts for little.
func (c *curve) solve(points []point) {
	n := len(c.knots) + len(c.above)
	if c.byTokens {
		n++
	}
	c.values = make([]float64, n)
	mean := stat.GeometricMean(slice.Map(points, func(p point) float64 { return p.time }), nil)
	for i := range c.knots {
		c.values[i] = mean
	}
	for step := range 5 {
		var a [maxValues][maxValues]float64
		var b [maxValues]float64
		for _, p := range points {
			if p.cold > 0 {
				continue
			}
			var w [maxValues]float64
			c.weights(w[:], p)
			guess := c.sum(w[:])
			miss := max(math.Log(p.time/guess), -0.8) // or a step could pass zero
			target, trust := guess*(1+miss), min(1, 0.15/math.Abs(miss))
			if step == 0 { // plain least squares finds a steep slope at once
				target, trust = min(p.time, 20*mean), 1
			}
			for i, wi := range w[:n] {
				if wi == 0 {
					continue
				}
				wi *= trust / (guess * guess)
				b[i] += wi * target
				for j, wj := range w[:n] {
					a[i][j] += wi * wj
				}
			}
		}
		c.relax(&a, &b)
	}
}

// relax solves a × values = b, one value at a time.
func (c *curve) relax(a *[maxValues][maxValues]float64, b *[maxValues]float64) {
	for range 200 {
		for i := range c.values {
			if a[i][i] > 0 {
				rest := b[i]
				for j, value := range c.values {
					rest -= a[i][j] * value
				}
				c.values[i] = max(c.values[i]+rest/a[i][i], 0)
			}
		}
	}
}
