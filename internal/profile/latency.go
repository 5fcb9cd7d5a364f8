package profile

import (
	"errors"
	"math"
	"slices"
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

const maxSigma = 3

func (l *Latency) check() error {
	if l.Sigma > maxSigma {
		return errors.New("sigma is above 3; it is ln(p95/p50)/1.645, such as 0.2")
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
func (l *Latency) Draw(k luck.Key, inFlight, questions int) time.Duration {
	d := l.median(inFlight, questions)
	if l.Sigma > 0 {
		d *= math.Exp(l.Sigma * k.Normal())
	}
	return time.Duration(min(d, float64(MaxDuration)))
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
