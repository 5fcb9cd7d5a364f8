package fit

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// A point is how long the target worked on one attempt, in nanoseconds.
type point struct {
	load, questions int
	time            float64
}

// A curve is the mock's median as a function of load and questions: linear
// between knots of load and level beyond them, plus a cost for each question.
type curve struct {
	knots, above []int
	// values has the median at each knot, and then the cost of a question past each of above.
	values []float64
	// score is twice the negative log-likelihood, plus a price for each value. Lower is better.
	score float64
}

// weights are what each of the curve's values is multiplied by.
func (c *curve) weights(dst []float64, load, questions float64) []float64 {
	dst = append(dst[:0], make([]float64, len(c.knots)+len(c.above))...)
	i, _ := slices.BinarySearch(c.knots, int(math.Ceil(load)))
	switch i {
	case 0:
		dst[0] = 1
	case len(c.knots):
		dst[i-1] = 1
	default:
		dst[i] = (load - float64(c.knots[i-1])) / float64(c.knots[i]-c.knots[i-1])
		dst[i-1] = 1 - dst[i]
	}
	for i, above := range slices.Backward(c.above) {
		dst[len(c.knots)+i] = max(questions-float64(above), 0)
		questions = min(questions, float64(above))
	}
	return dst
}

func (c *curve) median(load, questions float64) (m float64) {
	var few [maxValues]float64
	for i, w := range c.weights(few[:], load, questions) {
		m += w * c.values[i]
	}
	return m
}

// A cell pools points of about the same load and questions. Its fields are their means.
type cell struct{ n, load, questions, logTime float64 }

// A table is the points, pooled.
type table struct {
	cells             []cell
	n, within, logSum float64 // within is the squared error that no curve can remove
}

func tabulate(points []point) *table {
	bin := func(n int, perE float64) int { return int(math.Log(float64(n)) * perE) }
	sums, t := map[[2]int]cell{}, &table{n: float64(len(points))}
	for _, p := range points {
		key, y := [2]int{bin(p.load, 20), bin(p.questions, 5)}, math.Log(p.time)
		c := sums[key]
		sums[key] = cell{c.n + 1, c.load + float64(p.load), c.questions + float64(p.questions), c.logTime + y}
		t.within, t.logSum = t.within+y*y, t.logSum+y
	}
	for _, key := range slices.SortedFunc(maps.Keys(sums), func(a, b [2]int) int { return cmp.Or(a[0]-b[0], a[1]-b[1]) }) {
		c := sums[key]
		t.cells = append(t.cells, cell{c.n, c.load / c.n, c.questions / c.n, c.logTime / c.n})
		t.within -= c.logTime * c.logTime / c.n
	}
	return t
}

const (
	maxValues = 8
	// minSupport is the fewest points on which a value may rest.
	minSupport = 5
	// leastSigma keeps the fit from chasing differences that nobody would notice.
	leastSigma = 0.01
)

// solve finds the values with the least squared error in the logarithm of time,
// by Gauss-Newton steps. It is nil if the points do not support the curve's shape.
func (t *table) solve(knots, above []int) *curve {
	size := len(knots) + len(above)
	if len(knots) == 0 || size > min(maxValues, len(t.cells)) {
		return nil
	}
	c := &curve{knots: knots, above: above}
	a, b := mat.NewDense(len(t.cells), size, nil), mat.NewVecDense(len(t.cells), nil)
	var weights []float64
	for range 3 {
		support := make([]float64, size)
		for i, cell := range t.cells {
			guess := math.Exp(cell.logTime)
			if c.values != nil {
				guess = c.median(cell.load, cell.questions)
			}
			weights = c.weights(weights, cell.load, cell.questions)
			for j, w := range weights {
				a.Set(i, j, w*math.Sqrt(cell.n)/guess)
				support[j] += min(w, 1) * cell.n
			}
			b.SetVec(i, math.Sqrt(cell.n)*(1+cell.logTime-math.Log(guess)))
		}
		var values mat.VecDense
		unsupported := size > 1 && slices.Min(support) < minSupport
		if unsupported || values.SolveVec(a, b) != nil || !(mat.Min(&values) > 0) {
			return nil
		}
		c.values = values.RawVector().Data
	}
	t.judge(c)
	return c
}

func (t *table) judge(c *curve) {
	squares := max(t.within, 0)
	for _, cell := range t.cells {
		miss := cell.logTime - math.Log(c.median(cell.load, cell.questions))
		squares += cell.n * miss * miss
	}
	// The sum of the logarithms makes scores comparable between fits to different times.
	c.score = t.n*math.Log(squares/t.n+leastSigma*leastSigma) + 2*t.logSum + float64(len(c.values))*price(t.n)
}

// price is how much better a fit must get to earn one more number: twice what BIC asks, since many shapes are tried.
func price(n float64) float64 { return 2 * math.Log(max(n, 50)) }

// fitCurve starts from a constant and changes one knot at a time for as long as that pays.
func fitCurve(points []point) *curve {
	t := tabulate(points)
	var loads, questions []int
	for _, c := range t.cells {
		loads, questions = append(loads, int(math.Round(c.load))), append(questions, int(math.Round(c.questions)))
	}
	loads, questions = distinct(loads), distinct(questions)
	questions = questions[:len(questions)-1]
	if len(questions) > 0 {
		questions = append([]int{0}, questions...)
	}

	best := &curve{knots: loads[:1], values: []float64{math.Exp(t.logSum / t.n)}}
	t.judge(best)
	for from := (*curve)(nil); from != best; {
		from = best
		try := func(knots, above []int) {
			c := t.solve(knots, above)
			if c != nil && c.score < best.score-0.01 {
				best = c
			}
		}
		for _, knots := range neighbours(from.knots, loads) {
			try(knots, from.above)
		}
		for _, above := range neighbours(from.above, questions) {
			try(from.knots, above)
		}
	}
	return best
}

func distinct(values []int) []int { return slices.Compact(slices.Sorted(slices.Values(values))) }

// neighbours are the sets that differ from set by one member dropped, added, or moved between the two beside it.
func neighbours(set, candidates []int) (sets [][]int) {
	for i := range set {
		sets = append(sets, slices.Delete(slices.Clone(set), i, i+1))
	}
	for _, c := range candidates {
		at, member := slices.BinarySearch(set, c)
		if member {
			continue
		}
		sets = append(sets, slices.Insert(slices.Clone(set), at, c))
		for i := max(at-1, 0); i <= min(at, len(set)-1); i++ {
			sets = append(sets, slices.Replace(slices.Clone(set), i, i+1, c))
		}
	}
	return sets
}
