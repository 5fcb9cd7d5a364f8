package stats

import "math"

// What it takes to judge a calibration.
const (
	// FewestCases is how many distinct cases any verdict takes.
	FewestCases = 20
	// eceMargin is the most that a calibrated model's true ECE may be.
	eceMargin = 0.05
	// stretchMargin is the factor by which its log odds may be too large or too small. An accurate
	// model has a small ECE even when it is wrong twice as often as it says, so that margin is not enough.
	stretchMargin = 1.5

	zPower = 1.281552 // the normal deviate of nine times in ten
)

// A Standing says whether probabilities can be taken at their word, and if not, which way they err.
type Standing string

// The standings, as JSON has them.
const (
	Unscored       Standing = "no labels"
	Unstated       Standing = "no probabilities"
	TooFew         Standing = "too few"
	Calibrated     Standing = "calibrated"
	Overconfident  Standing = "overconfident"
	Underconfident Standing = "underconfident"
	Miscalibrated  Standing = "miscalibrated" // in both directions
)

// A Calibration is what a sample shows of a model's probabilities.
type Calibration struct {
	ECE          Bounded // the sample's, with bounds on the true one
	Floor, Limit float64 // as from Reliability.Floor
	// Excess is the ECE less the limit. Its bounds lie on one side of 0 only if the verdict is Yes or No.
	Excess   Bounded
	Verdict  Verdict // on the claim that the model is calibrated
	Standing Standing
	Needed   int64 // about how many cases in all would settle a CannotTell
}

// Calibrate judges the probabilities in r, which are about so many distinct
// cases. top has the same answers' top probabilities, against their being right.
// So many questions are judged together, and share one chance in 20 of a false No.
func (r *Reliability) Calibrate(top *Reliability, cases int64, questions int) Calibration {
	c := Calibration{ECE: Bounded{Value: r.ECE()}}
	c.Floor, c.Limit = r.Floor(questions)
	slack, excess := r.slack(), c.ECE.Value-c.Limit
	c.ECE.High = min(1, c.ECE.Value+slack)
	if cases >= FewestCases {
		c.ECE.Low = max(0, c.ECE.Value-c.Floor-slack)
	}
	small := c.ECE.High < eceMargin && r.stretchIsSmall()
	belowRounding := c.ECE.High < logFloor
	c.Verdict = Decide(small || belowRounding, excess > 0 && cases >= FewestCases)
	switch c.Verdict {
	case Yes:
		c.Standing, c.Excess = Calibrated, Bounded{excess, -c.Limit, 0}
	case No:
		c.Standing, c.Excess = direction(top.From(0), c.ECE.Value), Bounded{excess, excess, c.ECE.High}
	default:
		c.Standing, c.Excess = TooFew, Bounded{excess, -c.Limit, c.ECE.High}
		c.Needed = int64(Significant(max(r.casesNeeded(), 1.5*float64(cases)), 2))
	}
	return c
}

func direction(top Bin, ece float64) Standing {
	gap := top.Stated - float64(top.Hits)/float64(top.N)
	switch {
	case math.Abs(gap) < ece/4:
		return Miscalibrated
	case gap > 0:
		return Overconfident
	}
	return Underconfident
}

// slack is how far the true ECE may lie above the sample's. Chance can only
// hide it by moving each bin toward its stated probability, which is one sum
// with a known variance. The form is Wilson's, so that it holds when no miss was seen.
func (r *Reliability) slack() float64 {
	all := r.From(0)
	var variance float64
	for _, b := range r.Filled {
		weight, seen := float64(b.N)/float64(all.N), float64(b.Hits)/float64(b.N)
		variance += weight * weight * max(seen*(1-seen), b.Stated*(1-b.Stated)) / b.Effective()
	}
	unseen := z95 * z95 / (2 * all.Effective())
	return unseen + math.Hypot(z95*math.Sqrt(variance), unseen)
}

// stretchIsSmall reports whether the true log odds are surely within stretchMargin of the stated ones.
func (r *Reliability) stretchIsSmall() bool {
	overconfident, _ := r.stretchTest(1 / stretchMargin)
	underconfident, _ := r.stretchTest(stretchMargin)
	return overconfident > z95 && underconfident < -z95
}

// stretchTest is the score test of the true log odds being factor times the stated ones. It gives the
// sample's deviate, which is positive if they are more, and the one that a calibrated model would have.
// Answers at 0 or 1 are left out, since rounding has taken their log odds.
func (r *Reliability) stretchTest(factor float64) (seen, expected float64) {
	var variance float64
	for _, l := range r.levels[1:100] {
		if l.N == 0 {
			continue
		}
		n, stated := float64(l.N), l.stated()
		logOdds := math.Log(stated / (1 - stated))
		p := 1 / (1 + math.Exp(-factor*logOdds))
		seen += logOdds * (float64(l.Hits) - n*p)
		expected += logOdds * n * (stated - p)
		variance += logOdds * logOdds * p * (1 - p) * float64(l.squares)
	}
	if variance == 0 {
		return 0, 0
	}
	return seen / math.Sqrt(variance), expected / math.Sqrt(variance)
}

// casesNeeded is how many cases show, nine times in ten, that a model with these probabilities is calibrated.
func (r *Reliability) casesNeeded() float64 {
	all := r.From(0)
	var deviations, variance float64 // summed over the bins, for one case
	for _, b := range r.Filled {
		v := float64(b.N) / float64(all.N) * b.Stated * (1 - b.Stated)
		deviations, variance = deviations+math.Sqrt(v), variance+v
	}
	// On n cases the upper bound is about a/√n + z²/n. A gap's size is half-normal, with this mean and deviation.
	const halfMean, halfDeviation = 0.8, 0.6
	a := halfMean*deviations + (zPower*halfDeviation+z95)*math.Sqrt(variance)
	toBound := func(margin float64) float64 {
		root := (a + math.Sqrt(a*a+4*margin*z95*z95)) / (2 * margin)
		return root * root
	}
	_, over := r.stretchTest(1 / stretchMargin)
	_, under := r.stretchTest(stretchMargin)
	growth := (z95 + zPower) / min(math.Abs(over), math.Abs(under))
	return min(toBound(logFloor), max(toBound(eceMargin), all.Effective()*growth*growth))
}
