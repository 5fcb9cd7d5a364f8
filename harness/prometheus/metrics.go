// Package prometheus counts a run's events as they happen, and serves the counts for scraping.
package prometheus

import (
	"cmp"
	"strconv"
	"strings"

	prom "github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/record"
)

// seconds are the bounds of the latency buckets: a mock's millisecond to the longest tail of retries.
var seconds = []float64{
	.001, .005, .01, .025, .05, .1, .15, .2, .25, .3, .4, .5, .65, .8, 1, 1.5, 2, 3, 5, 7.5, 10, 20, 30, 60, 120,
}

// metrics is a record.Sink. Its labels take few values, none of them from a state or a case.
type metrics struct {
	registry          *prom.Registry
	iterations, calls *work
	info              *prom.GaugeVec
	attempts          *prom.CounterVec
	byResult          map[result]prom.Counter

	requests, retries, inputTokens, outputTokens, cost prom.Counter
}

type result struct {
	status int
	fault  string
}

// work is the metrics of iterations or of calls.
type work struct {
	inFlight prom.Gauge
	ended    map[record.Outcome]prom.Counter
	latency  map[record.Outcome]prom.Observer // only of outcomes that someone waited for
}

func newMetrics() *metrics {
	m := &metrics{registry: prom.NewRegistry(), byResult: map[result]prom.Counter{}}
	f := promauto.With(m.registry)
	counter := func(name, help string) prom.Counter { return f.NewCounter(prom.CounterOpts{Name: name, Help: help}) }
	m.iterations = newWork(f, "iteration", record.Dropped, record.OK, record.Failed, record.Halted)
	m.calls = newWork(f, "call", record.Cancelled, record.OK, record.Failed)
	m.info = f.NewGaugeVec(prom.GaugeOpts{Name: "probe_run_info", Help: "What is being run. Always 1."},
		[]string{"target", "scenario", "simulated", "seed"})
	m.attempts = f.NewCounterVec(prom.CounterOpts{Name: "probe_attempts_total",
		Help: "Attempts that have ended, by HTTP status or fault."}, []string{"status"})
	m.requests = counter("probe_requests_total", "Requests whose first attempt has ended.")
	m.retries = counter("probe_retries_total", "Attempts after a request's first that have ended.")
	m.inputTokens = counter("probe_input_tokens_total", "Input tokens billed, or estimated for an abandoned attempt.")
	m.outputTokens = counter("probe_output_tokens_total", "Output tokens.")
	m.cost = counter("probe_cost_usd_total", "What was billed, in US dollars.")
	return m
}

func newWork(f promauto.Factory, noun string, untimed record.Outcome, timed ...record.Outcome) *work {
	name, labels := "probe_"+noun, []string{"outcome"}
	ended := f.NewCounterVec(prom.CounterOpts{Name: name + "s_total", Help: "The " + noun + "s that have ended."},
		labels)
	latency := f.NewHistogramVec(prom.HistogramOpts{Name: name + "_duration_seconds",
		Help: "From when the " + noun + " was due to its end.", Buckets: seconds}, labels)
	w := &work{
		inFlight: f.NewGauge(prom.GaugeOpts{Name: name + "s_in_flight",
			Help: "The " + noun + "s that have started and not ended."}),
		ended:   map[record.Outcome]prom.Counter{untimed: ended.WithLabelValues(string(untimed))},
		latency: map[record.Outcome]prom.Observer{},
	}
	for _, o := range timed {
		w.ended[o], w.latency[o] = ended.WithLabelValues(string(o)), latency.WithLabelValues(string(o))
	}
	return w
}

func (w *work) end(o record.Outcome, seconds float64) {
	w.inFlight.Dec()
	w.ended[o].Inc()
	latency := w.latency[o]
	if latency != nil {
		latency.Observe(seconds)
	}
}

// Add implements record.Sink.
func (m *metrics) Add(e record.Event) {
	switch {
	case e.IterationStart != nil:
		m.iterations.inFlight.Inc()
	case e.CallStart != nil:
		m.calls.inFlight.Inc()
	case e.Attempt != nil:
		m.addAttempt(e.Attempt)
	case e.Call != nil:
		m.calls.end(e.Call.Outcome, (e.Call.End - e.Call.Due).Seconds())
	case e.Iteration != nil:
		m.iterations.end(e.Iteration.Outcome, (e.Iteration.End - e.Iteration.Due).Seconds())
	case e.Run != nil:
		valid := func(text string) string { return strings.ToValidUTF8(text, "\uFFFD") } // or the library panics
		m.info.WithLabelValues(valid(e.Run.Target.Name), valid(e.Run.Scenario.Name),
			strconv.FormatBool(e.Run.Simulated), strconv.FormatUint(e.Run.Seed, 10)).Set(1)
	}
}

func (m *metrics) addAttempt(a *record.Attempt) {
	key := result{a.Status, a.Fault}
	if m.byResult[key] == nil {
		m.byResult[key] = m.attempts.WithLabelValues(a.Cause())
	}
	m.byResult[key].Inc()
	class := a.Class()
	switch {
	case class.First:
		m.requests.Inc()
	case class.Retry:
		m.retries.Inc()
	}
	m.inputTokens.Add(float64(a.InputTokens))
	m.outputTokens.Add(float64(a.OutputTokens))
	m.cost.Add(*cmp.Or(a.Cost, new(gateway.ListPrice.Of(float64(a.InputTokens)))))
}
