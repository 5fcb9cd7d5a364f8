// Package prometheus counts a run's events as they happen, and serves the counts for scraping.
package prometheus

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"strings"

	victoria "github.com/VictoriaMetrics/metrics"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/record"
)

// seconds are the bounds of the latency buckets: a mock's millisecond to the longest tail of retries.
var seconds = []float64{
	.001, .005, .01, .025, .05, .1, .15, .2, .25, .3, .4, .5, .65, .8, 1, 1.5, 2, 3, 5, 7.5, 10, 20, 30, 60, 120,
}

// metrics is a record.Sink. Its labels take few values, none of them from a state or a case.
type metrics struct {
	set               *victoria.Set
	help              []string // each empty line of help that the library writes, and then ours
	iterations, calls *work
	attempts          map[string]*victoria.Counter // by cause

	requests, retries, inputTokens, outputTokens, cost *victoria.FloatCounter
}

// work is the metrics of iterations or of calls.
type work struct {
	inFlight *victoria.Gauge
	ended    map[record.Outcome]*victoria.Counter
	latency  map[record.Outcome]*victoria.PrometheusHistogram // only of outcomes that someone waited for
}

func newMetrics() *metrics {
	victoria.ExposeMetadata(true)
	m := &metrics{set: victoria.NewSet(), attempts: map[string]*victoria.Counter{}}
	counter := func(name, help string) *victoria.FloatCounter { return m.set.NewFloatCounter(m.describe(name, help)) }
	m.iterations = m.newWork("iteration", record.Dropped, record.OK, record.Failed, record.Halted)
	m.calls = m.newWork("call", record.Cancelled, record.OK, record.Failed)
	m.describe("probe_run_info", "What is being run. Always 1.")
	m.describe("probe_attempts_total", "Attempts that have ended, by HTTP status or fault.")
	m.requests = counter("probe_requests_total", "Requests whose first attempt has ended.")
	m.retries = counter("probe_retries_total", "Attempts after a request's first that have ended.")
	m.inputTokens = counter("probe_input_tokens_total", "Input tokens billed, or estimated for an abandoned attempt.")
	m.outputTokens = counter("probe_output_tokens_total", "Output tokens.")
	m.cost = counter("probe_cost_usd_total", "What was billed, in US dollars.")
	return m
}

func (m *metrics) describe(name, help string) string {
	m.help = append(m.help, "# HELP "+name+"\n", "# HELP "+name+" "+help+"\n")
	return name
}

func (m *metrics) newWork(noun string, untimed record.Outcome, timed ...record.Outcome) *work {
	ended := m.describe("probe_"+noun+"s_total", "The "+noun+"s that have ended.")
	latency := m.describe("probe_"+noun+"_duration_seconds", "From when the "+noun+" was due to its end.")
	inFlight := m.describe("probe_"+noun+"s_in_flight", "The "+noun+"s that have started and not ended.")
	w := &work{m.set.NewGauge(inFlight, nil), map[record.Outcome]*victoria.Counter{},
		map[record.Outcome]*victoria.PrometheusHistogram{}}
	for _, o := range append(timed, untimed) {
		labels := fmt.Sprintf("{outcome=%q}", o)
		w.ended[o] = m.set.NewCounter(ended + labels)
		if o != untimed {
			w.latency[o] = m.set.NewPrometheusHistogramExt(latency+labels, seconds)
		}
	}
	return w
}

func (w *work) end(o record.Outcome, seconds float64) {
	w.inFlight.Dec()
	w.ended[o].Inc()
	latency := w.latency[o]
	if latency != nil {
		latency.Update(seconds)
	}
}

// label quotes a user's text with the only escapes that the format has.
func label(text string) string {
	escapes := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	return `"` + escapes.Replace(strings.ToValidUTF8(text, "\uFFFD")) + `"`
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
		m.set.GetOrCreateGauge(fmt.Sprintf(`probe_run_info{scenario=%s,seed="%d",simulated="%t",target=%s}`,
			label(e.Run.Scenario.Name), e.Run.Seed, e.Run.Simulated, label(e.Run.Target.Name)), nil).Set(1)
	}
}

func (m *metrics) addAttempt(a *record.Attempt) {
	cause := a.Cause()
	if m.attempts[cause] == nil {
		m.attempts[cause] = m.set.NewCounter("probe_attempts_total{status=" + label(cause) + "}")
	}
	m.attempts[cause].Inc()
	class := a.Class()
	switch {
	case class.First:
		m.requests.Add(1)
	case class.Retry:
		m.retries.Add(1)
	}
	m.inputTokens.Add(float64(a.InputTokens))
	m.outputTokens.Add(float64(a.OutputTokens))
	m.cost.Add(*cmp.Or(a.Cost, new(gateway.ListPrice.Of(float64(a.InputTokens)))))
}

// ServeHTTP answers a scrape, with the process's own metrics too.
func (m *metrics) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	var page strings.Builder
	m.set.WritePrometheus(&page)
	victoria.WriteProcMetrics(&page)
	victoria.WriteFDMetrics(&page)
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	_, _ = io.WriteString(w, strings.NewReplacer(m.help...).Replace(page.String())) // the scraper may have gone
}
