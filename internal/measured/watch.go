package measured

import (
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
)

// A Watch holds a simulation's attempts against a range. It judges them a batch at a time, so its memory is flat.
type Watch struct {
	rng      *profile.Range
	measures []measure
	batch    []Attempt
	size     int // of a batch: enough for few of its attempts to lie near its ends

	total      int
	from, last time.Duration // of this run; from is negative before its first attempt
	longest    time.Duration // of the runs that have ended
}

// A measure is one side of the range, and how the simulation has fared on it.
type measure struct {
	name      string
	of        func([]Attempt) []int
	span      profile.Span
	low, high float64 // the span with its slack
	surveyed  int     // the most that any survey covers of it, if a higher rate would cover no more
	// perRate is how much of it a survey covers for each request a second, or 0 if that does not depend on the rate.
	perRate float64

	below, above int
	seen         profile.Span
}

// What a survey sends.
const (
	SurveyQuestions = 64     // in its largest request
	SurveyTokens    = 16_000 // likewise
	surveyMeanSize  = 800    // tokens, at least, in the average request of its mixed stage
)

// SurveyLength is how long a survey takes by default.
const SurveyLength = 5 * time.Minute

// fewTokens less than the smallest measured request make no difference, and no survey could send fewer.
const fewTokens = 30

const largestBatch = 1 << 20

// NewWatch returns a watch that has seen nothing.
func NewWatch(r *profile.Range) *Watch {
	w := &Watch{rng: r, from: -1, size: max(4096, 64*r.InFlight.Most)}
	add := func(m measure, slack float64, of func([]Attempt) []int) {
		m.of, m.seen = of, profile.Span{Least: math.MaxInt}
		m.low, m.high = float64(m.span.Least)/slack, float64(m.span.Most)*slack
		w.measures = append(w.measures, m)
	}
	const slack = 1.25
	add(measure{name: "attempts in flight", span: r.InFlight, perRate: 1}, slack,
		func(a []Attempt) []int { return inFlight(admitted(a)) })
	add(measure{name: "questions in a request", span: r.Questions, surveyed: SurveyQuestions}, slack,
		func(a []Attempt) []int { return slice.Map(admitted(a), questions) })
	add(measure{name: "tokens in a request", span: r.Tokens, surveyed: SurveyTokens}, slack,
		func(a []Attempt) []int { return slice.Map(admitted(a), tokens) })
	w.measures[len(w.measures)-1].low -= fewTokens
	for _, peak := range r.Busiest {
		per := max(time.Duration(peak.Per), 1)
		// At one rate, a count varies by its square root.
		slack, in := 1.1+1/math.Sqrt(float64(max(peak.Requests, 1))), " in "+present.FormatDuration(per)
		perRate := per.Seconds()
		if per > time.Minute { // a Sustained peak, which has no load to spare
			slack, perRate = slack-0.1, perRate/2
		}
		requests := measure{name: "requests" + in, span: profile.Span{Most: peak.Requests}, perRate: perRate}
		if per < time.Second { // the profile missed a survey's bursts, and would miss another's
			requests.perRate, requests.surveyed, perRate = 0, max(peak.Requests, 1), 0
		}
		add(requests, slack, func(a []Attempt) []int { return requestsWithin(a, per) })
		add(measure{name: "tokens" + in, span: profile.Span{Most: peak.Tokens}, perRate: surveyMeanSize * perRate},
			slack, func(a []Attempt) []int { return within(admitted(a), per, tokens) })
		w.size = max(w.size, 8*peak.Requests)
	}
	w.size = min(w.size, largestBatch)
	return w
}

// Add takes attempts in the order of their ends.
func (w *Watch) Add(a Attempt) {
	if w.from < 0 {
		w.from = a.Arrival
	}
	w.last, w.batch = max(w.last, a.Arrival), append(w.batch, a)
	if len(w.batch) == w.size {
		w.judge()
	}
}

// EndRun keeps one round's attempts apart from the next one's.
func (w *Watch) EndRun() {
	w.judge()
	w.longest, w.from, w.last = max(w.longest, w.last-w.from), -1, 0
}

func (w *Watch) judge() {
	sortByArrival(w.batch)
	for i := range w.measures {
		m := &w.measures[i]
		for _, value := range m.of(w.batch) {
			m.seen = profile.Span{Least: min(m.seen.Least, value), Most: max(m.seen.Most, value)}
			if float64(value) < m.low {
				m.below++
			} else if float64(value) > m.high {
				m.above++
			}
		}
	}
	w.total, w.batch = w.total+len(w.batch), w.batch[:0]
}

// ended is a copy of the watch at the end of its run.
func (w *Watch) ended() *Watch {
	end := *w
	end.measures, end.batch = slices.Clone(w.measures), slices.Clone(w.batch)
	end.EndRun()
	return &end
}
