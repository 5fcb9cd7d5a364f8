package stats

import "math"

// Bins is the number of equal bins [lo, hi) behind the ECE. The last holds 1 too.
const Bins = 10

// A Tally counts trials and hits, where a case may be tried many times.
type Tally struct {
	N, Hits int64
	squares int64 // the sum over cases of their trials squared
}

// Add takes one trial of a case that has had so many before.
func (t *Tally) Add(hit bool, before int64) {
	t.N++
	t.squares += 2*before + 1
	if hit {
		t.Hits++
	}
}

func (t *Tally) merge(other Tally) {
	t.N += other.N
	t.Hits += other.Hits
	t.squares += other.squares
}

// Effective is how many independent trials these are worth: the number of
// cases when all were tried equally often, and somewhat fewer otherwise.
func (t Tally) Effective() float64 {
	if t.N == 0 {
		return 0
	}
	return max(1, float64(t.N)/(float64(t.squares)/float64(t.N)))
}

// Estimate is the share of hits. Repeats do not narrow its interval.
func (t Tally) Estimate() Bounded { return t.EstimateAs(t.Effective()) }

// EstimateAs is the share of hits, with the interval of n independent trials.
func (t Tally) EstimateAs(n float64) Bounded {
	share := float64(t.Hits) / float64(t.N)
	e := Proportion(share*n, n)
	e.Value = share
	return e
}

// Reliability compares stated probabilities with how often the event happened.
// It counts by hundredths, so its memory is fixed. The zero value is ready.
type Reliability struct{ levels [101]level }

// A level is the trials whose probability is in one hundredth, or in a span of them.
type level struct {
	Tally
	sum float64 // of the probabilities, in whole multiples of 1/meanScale
}

func (l level) stated() float64 { return l.sum / (float64(l.N) * meanScale) }

// Add takes one trial, stated at probability p, of a case that has had so many before.
func (r *Reliability) Add(p float64, hit bool, before int64) {
	whole := math.RoundToEven(p * meanScale)
	l := &r.levels[int(whole)/(meanScale/100)]
	l.Add(hit, before)
	l.sum += whole
}

// A Bin is the trials in a span of probabilities.
type Bin struct {
	Tally
	Stated float64 // their mean probability
}

func binOf(levels []level) Bin {
	var all level
	for _, l := range levels {
		all.merge(l.Tally)
		all.sum += l.sum
	}
	return Bin{all.Tally, all.stated()}
}

func (r *Reliability) span(bin int) []level {
	if bin == Bins-1 {
		return r.levels[90:]
	}
	return r.levels[10*bin : 10*bin+10]
}

// Bin is one of the Bins, from 0.
func (r *Reliability) Bin(i int) Bin { return binOf(r.span(i)) }

// Filled yields the bins that have trials, with their numbers.
func (r *Reliability) Filled(yield func(int, Bin) bool) {
	for i := range Bins {
		b := r.Bin(i)
		if b.N > 0 && !yield(i, b) {
			return
		}
	}
}

// From is the trials stated at so many hundredths or more.
func (r *Reliability) From(hundredths int) Bin { return binOf(r.levels[hundredths:]) }

// ECE is the expected calibration error: the mean over trials of the gap
// between their bin's stated probability and its share of hits.
func (r *Reliability) ECE() float64 {
	var gaps, n float64
	for _, b := range r.Filled {
		gaps += math.Abs(float64(b.Hits) - b.Stated*float64(b.N))
		n += float64(b.N)
	}
	return tidy(gaps / n)
}

// tidy rounds away the dust of arithmetic, so that equal errors compare as equal.
func tidy(x float64) float64 { return math.Round(x*1e10) / 1e10 }
