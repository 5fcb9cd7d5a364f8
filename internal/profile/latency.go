package profile

import (
	"errors"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/jevprobe/probe/internal/luck"
)

// Latency is how long an attempt takes: log-normal, around a median that
// depends on the load and on the number of questions.
type Latency struct {
	// Median is the time for a lone attempt, before what its questions add.
	Median Duration `json:"median"`
	// Sigma is the standard deviation of the time's logarithm: ln(p95/p50)/1.645.
	Sigma float64 `json:"sigma,omitempty"`
	// Load gives the median with more attempts in flight. It is linear between
	// the points, starting from Median at one in flight, and level past the last.
	Load []LoadPoint `json:"load,omitempty"`
	// Settle is how long after an attempt's arrival its load is read, so that
	// the first of a burst is as slow as the last. No answer comes sooner.
	Settle Duration `json:"settle,omitempty"`
	// PerQuestion adds to the median.
	PerQuestion []QuestionCost `json:"per_question,omitempty"`
	// PerThousandTokens adds to it too.
	PerThousandTokens Duration `json:"per_thousand_tokens,omitempty"`
	// Shape replaces the log-normal between its points. Beyond them Sigma holds.
	Shape []ShapePoint `json:"shape,omitempty"`
	// Transit is added to every answer's time, and is spent outside any slot.
	Transit Duration `json:"transit,omitempty"`
	// Error is the time that a refusal or a reset takes. Zero means as long as an answer.
	Error Duration `json:"error,omitempty"`
}

// A LoadPoint is the median time with so many attempts in flight, the attempt itself included.
type LoadPoint struct {
	InFlight int      `json:"in_flight"`
	Median   Duration `json:"median" range:"positive"`
}

// A QuestionCost is the time that each question after the first Above adds, until the next cost takes over.
type QuestionCost struct {
	Above int      `json:"above,omitempty"`
	Each  Duration `json:"each"`
}

// A ShapePoint says that this share of attempts take at most so many times the median.
type ShapePoint struct {
	Share Share   `json:"share" range:"positive"`
	Times float64 `json:"times" range:"positive"`
}

// Z is the point's place in a normal distribution.
func (p ShapePoint) Z() float64 { return math.Sqrt2 * math.Erfinv(2*float64(p.Share)-1) }

const maxSigma = 3

func (l *Latency) check() error {
	if l.Sigma > maxSigma {
		return errors.New("sigma is above 3; it is ln(p95/p50)/1.645, such as 0.2")
	}
	var before ShapePoint
	for _, p := range l.Shape {
		if p.Share <= before.Share || p.Times < before.Times || math.IsInf(p.Z(), 0) {
			return errors.New("the points of shape must rise in share and times, and stay under 100%")
		}
		before = p
	}
	last := 1
	for _, p := range l.Load {
		if p.InFlight <= last {
			return errors.New("the points of load must rise in in_flight, from 2 or more")
		}
		last = p.InFlight
	}
	for i := 1; i < len(l.PerQuestion); i++ {
		if l.PerQuestion[i].Above <= l.PerQuestion[i-1].Above {
			return errors.New("the entries of per_question must rise in above")
		}
	}
	return nil
}

// Draw returns the time of one attempt.
func (l *Latency) Draw(k luck.Key, inFlight, questions, tokens int) time.Duration {
	d := l.median(inFlight, questions) + float64(l.PerThousandTokens)*float64(tokens)/1000
	if l.Sigma > 0 || l.Shape != nil {
		d *= l.times(k.Normal())
	}
	return time.Duration(min(d, float64(MaxDuration)))
}

// times is the multiple of the median at z standard deviations.
func (l *Latency) times(z float64) float64 {
	if len(l.Shape) == 0 {
		return math.Exp(l.Sigma * z)
	}
	share := Share(math.Erfc(-z/math.Sqrt2) / 2)
	i := sort.Search(len(l.Shape), func(i int) bool { return l.Shape[i].Share >= share })
	low, slope := l.Shape[max(i-1, 0)], l.Sigma
	if i > 0 && i < len(l.Shape) {
		slope = math.Log(l.Shape[i].Times/low.Times) / (l.Shape[i].Z() - low.Z())
	}
	return low.Times * math.Exp(slope*(z-low.Z()))
}

// median is in nanoseconds.
func (l *Latency) median(inFlight, questions int) float64 {
	d := l.underLoad(inFlight)
	for _, cost := range slices.Backward(l.PerQuestion) {
		if questions > cost.Above {
			d += float64(questions-cost.Above) * float64(cost.Each)
			questions = cost.Above
		}
	}
	return d
}

func (l *Latency) underLoad(inFlight int) float64 {
	low := LoadPoint{InFlight: 1, Median: l.Median}
	for _, high := range l.Load {
		if inFlight < high.InFlight {
			along := float64(inFlight-low.InFlight) / float64(high.InFlight-low.InFlight)
			return float64(low.Median) + along*float64(high.Median-low.Median)
		}
		low = high
	}
	return float64(low.Median)
}
