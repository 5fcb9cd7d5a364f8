// Package summary is the data of a report: a Summary and its parts, as summary.json has them.
// It neither measures nor words anything.
package summary

import (
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
)

type (
	// A Figure is a float64 that was measured. It is NaN when there were no samples, and may be
	// infinite where it is a bound or counts lost work. Its Known method reports whether it is neither.
	Figure = figure.Figure
	// An Interval holds the true value between Low and High, with 95% confidence.
	Interval = figure.Interval
	// An Estimate is a Value and its Interval.
	Estimate = figure.Estimate
)

// A Summary is all that is known of one run. It marshals to summary.json.
// Warm-up is left out of everything but tokens and cost.
type Summary struct {
	Target    string      `json:"target"`
	Profile   string      `json:"profile,omitempty"` // set when the target is the run's own mock
	Scenario  string      `json:"scenario"`
	Retry     string      `json:"retry"`
	Simulated bool        `json:"simulated"`
	Seed      uint64      `json:"seed"`
	Complete  bool        `json:"complete"`       // the load ran to its end, and the record says so
	Stop      record.Stop `json:"stop,omitempty"` // why it did not

	MaxError       float64  `json:"max_error,omitempty"` // the error that the user allows a threshold
	StopMessage    string   `json:"stop_message,omitempty"`
	ProfileChanges []string `json:"profile_changes,omitempty"` // how the mock differed from Profile

	measured.Gaps         // Extrapolated lists what lay outside the measured range of the mock's profile
	Period        *Period `json:"period,omitempty"` // set when the figures are of only a part of the run

	Warnings []string `json:"warnings"` // reasons to doubt the figures, gravest first; print them before the rest
	Finding  string   `json:"finding"`  // the result in plain words
	Headline string   `json:"-"`        // how Finding begins
	Notes    []string `json:"notes"`    // what helps to read the figures

	Iterations Iterations `json:"iterations"`
	Calls      Calls      `json:"calls"`
	Requests   Requests   `json:"requests"`
	Attempts   Attempts   `json:"attempts"`
	RetryTail  RetryTail  `json:"retry_tail"`
	Worst      Worst      `json:"worst"`
	Failures   []Failure  `json:"failures"` // commonest first

	Incidents []Incident `json:"incidents"` // gravest first

	Wall      Figure    `json:"wall_ms"` // from the first due time to the last end
	Rate      Rate      `json:"rate"`
	Generator Generator `json:"generator"`

	Tokens                Tokens `json:"tokens"`
	Cost                  Figure `json:"cost_usd"`
	OffList               bool   `json:"cost_off_list,omitempty"`      // the target's bills or the user's price gave it
	CostPer1000           Figure `json:"cost_per_1000_calls_usd"`      // with warm-up left out
	CostPer1000Iterations Figure `json:"cost_per_1000_iterations_usd"` // likewise
	CostPerMonth          Figure `json:"cost_per_month_usd"`           // 30 days of this load, if it has a rate
	Waste                 Waste  `json:"waste"`

	Models  map[string]int64    `json:"models"`  // answered attempts, by the model that answered
	MadeUp  bool                `json:"-"`       // the mock answered, whether built in or at a URL
	Quality map[string]*Quality `json:"quality"` // by question key; Questions gives them in order
	Nodes   []Node              `json:"nodes"`   // parents before their children
	Gates   []GateResult        `json:"gates"`   // filled by gate.Check

	Capture *Capture `json:"capture,omitempty"` // set when the calls were an application's own

	Run      record.Run `json:"-"` // the configuration
	Part     Part       `json:"-"` // set in a study
	Timeline Timeline   `json:"-"`
	Series   Series     `json:"-"`
}

// A Period is the iterations that were due from From up to To. To is null for the end of the run.
type Period struct {
	From Figure `json:"from_ms"`
	To   Figure `json:"to_ms"`
}

// Iterations counts iterations. The five outcomes add up to Total.
type Iterations struct {
	Total      int64 `json:"total"`
	OK         int64 `json:"ok"`
	Failed     int64 `json:"failed"`
	Halted     int64 `json:"halted"`
	Dropped    int64 `json:"dropped"`
	Unfinished int64 `json:"unfinished"`
	Warmup     int64 `json:"warmup"` // outside Total

	// Success and Latency cover ok and halted iterations: to halt is a result.
	Success       Estimate `json:"success"`
	Latency       Latency  `json:"latency_ms"`
	FailedLatency Latency  `json:"failed_latency_ms"`

	Effect float64 `json:"-"` // so many are worth one that is independent, for Success
}

// Calls counts calls. The four outcomes add up to Total.
type Calls struct {
	Total      int64 `json:"total"`
	OK         int64 `json:"ok"`
	Failed     int64 `json:"failed"`
	Cancelled  int64 `json:"cancelled"`
	Unfinished int64 `json:"unfinished"`

	Success          Estimate `json:"success"`
	FirstTry         Estimate `json:"first_try_success"` // ok with one attempt, over Total
	Latency          Latency  `json:"latency_ms"`        // of the calls that are ok
	FailedLatency    Latency  `json:"failed_latency_ms"`
	CancelledLatency Latency  `json:"cancelled_latency_ms"`
	Parts            Parts    `json:"mean_parts_ms"` // of the calls that are ok

	Effect, FirstTryEffect float64 `json:"-"` // so many are worth one that is independent, for Success and FirstTry
}

// Parts split the mean latency of a call, and add up to it.
type Parts struct {
	Late      Figure `json:"late"`
	BatchWait Figure `json:"batch_wait"`
	LimitWait Figure `json:"limit_wait"`
	Connect   Figure `json:"connect"`
	Wire      Figure `json:"wire"`
	Backoff   Figure `json:"backoff"`
}

// Requests counts the requests whose first attempt has ended.
type Requests struct {
	Total        int64  `json:"total"`
	PerCall      Figure `json:"per_call"`
	PerIteration Figure `json:"per_iteration"`
	MeanBatch    Figure `json:"mean_batch"` // calls in a request
	MaxBatch     int    `json:"max_batch"`
	Questions    Figure `json:"mean_questions"`
}

// Attempts counts the attempts that have ended.
type Attempts struct {
	Total      int64            `json:"total"`
	ByStatus   map[string]int64 `json:"by_status"`        // by HTTP status or fault; adds up to Total
	PerRequest Figure           `json:"per_request"`      // amplification, without stale attempts
	Hedges     int64            `json:"hedges,omitempty"` // those of Total that went beside a slow attempt
	// FailureRate is the target's: stale and abandoned attempts, and those that
	// the generator could not make, are outside it.
	FailureRate Estimate `json:"failure_rate"`

	// The rest cover answered attempts.
	Warm     Latency `json:"warm_ms"`     // on a connection that was open
	Cold     Latency `json:"cold_ms"`     // on a new one, set-up included
	Connect  Latency `json:"connect_ms"`  // that set-up
	Provider Latency `json:"provider_ms"` // the provider's own time, where the gateway gives it
	Gateway  Latency `json:"gateway_ms"`  // the rest of those attempts, without set-up
}

// RetryTail is what retries did to latency.
type RetryTail struct {
	Groups []RetryGroup `json:"by_attempts"` // fewest attempts first
	// SlowestRetried is the share that was retried, among the slowest 5% of the calls that are ok.
	SlowestRetried Figure `json:"slowest_retried"`
}

// A RetryGroup is the calls that used so many attempts.
type RetryGroup struct {
	Attempts int     `json:"attempts"`
	OrMore   bool    `json:"or_more,omitempty"` // the last group that is kept apart
	OK       int64   `json:"ok"`
	Failed   int64   `json:"failed"`
	Latency  Latency `json:"latency_ms"` // of those that are ok
}

// A Failure is a cause, and what failed by it.
type Failure struct {
	Cause      string `json:"cause"`
	Calls      int64  `json:"calls"`
	Iterations int64  `json:"iterations"`
	// Node and Message are those of the earliest iteration that has them.
	Node    string `json:"node,omitempty"`
	Message string `json:"message,omitempty"`
}

// Rate is in iterations a second.
type Rate struct {
	Asked    Figure `json:"asked"`    // of an open loop; the mean of a ramp or a replay
	Peak     Figure `json:"peak"`     // asked in the busiest stretch
	Achieved Figure `json:"achieved"` // at which an open loop's iterations did start
	OK       Figure `json:"ok"`       // iterations that succeeded while the load was steady
	CallsOK  Figure `json:"calls_ok"` // the same for calls

	// A burst, or a load too short to be steady, has no intervals.
	OKInterval      Interval `json:"ok_interval"`
	CallsOKInterval Interval `json:"calls_ok_interval"`
}

// Generator is how well probe itself kept up.
type Generator struct {
	Late     Latency `json:"late_ms"`  // of every call that ended
	Distorts bool    `json:"distorts"` // it was late enough to show, or ran out of descriptors or ports
}

// Tokens counts what was billed.
type Tokens struct {
	Input     int64 `json:"input"`
	Output    int64 `json:"output"`
	Estimated int64 `json:"estimated"` // the part of Input that no reply confirmed
}

// Waste is what was billed for calls that had been cancelled or given up.
// With the nodes' costs it adds up to Summary.Cost.
type Waste struct {
	Tokens Figure `json:"input_tokens"`
	Cost   Figure `json:"cost_usd"`
}

// A Node is one node of the scenario's tree, and its traffic.
type Node struct {
	record.NodeInfo
	Depth int `json:"depth"` // 0 for the root

	Visits    int64   `json:"visits"` // that ended; the four outcomes add up to it
	OK        int64   `json:"ok"`
	Failed    int64   `json:"failed"`
	Halted    int64   `json:"halted"`
	Cancelled int64   `json:"cancelled"`
	Share     Figure  `json:"share"`      // visits for each iteration that ran
	Latency   Latency `json:"latency_ms"` // of ok and halted visits, children included
	Taken     []Taken `json:"taken,omitempty"`
	Flaps     int64   `json:"flaps"`

	FailedHere int64 `json:"-"` // the part of Failed that no child caused

	// These are the node's own, without its children's. A merged request is split evenly.
	Calls    int64  `json:"calls"`
	Requests Figure `json:"requests"`
	Cost     Figure `json:"cost_usd"`
}

// Taken counts one edge, tier or outcome that a node chose. The commonest comes first.
type Taken struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
}

// A GateResult is how one requirement came out.
type GateResult struct {
	Gate   string       `json:"gate"` // as it was written
	Metric string       `json:"metric"`
	Unit   present.Unit `json:"unit"`
	Limit  Figure       `json:"limit"`
	Estimate
	// Passed is set when the run finished and the measured value meets the limit. It decides the exit code.
	Passed bool `json:"passed"`
	// Met is the same, and is set on an extrapolation too, which never passes. A study steers by it.
	Met bool `json:"-"`
	// Verdict is whether the true value does: yes or no when the whole interval lies on one side of the limit.
	Verdict stats.Verdict `json:"verdict"`
	Settled bool          `json:"settled"`        // the verdict is yes or no
	Note    string        `json:"note,omitempty"` // of one that is not, what would settle it
}

// Latency describes a sample of durations, in milliseconds.
type Latency struct {
	Count int64  `json:"count"`
	Min   Figure `json:"min"`
	P50   Figure `json:"p50"`
	P90   Figure `json:"p90"`
	P95   Figure `json:"p95"`
	P99   Figure `json:"p99"`
	Max   Figure `json:"max"`

	// A percentile whose interval has no upper bound is thin.
	P50Interval Interval `json:"p50_interval"`
	P90Interval Interval `json:"p90_interval"`
	P95Interval Interval `json:"p95_interval"`
	P99Interval Interval `json:"p99_interval"`

	// Distribution is the whole sample: Values gives a histogram, and Estimate a percentile curve.
	Distribution stats.Distribution `json:"-"`
}

// Counts is a run's progress, warm-up included.
type Counts struct {
	Started, Ended       int64 // iterations; a dropped one is in both
	Failed, Dropped      int64 // iterations
	CallsOK, CallsFailed int64
	CallsInFlight        int64
	Attempts, Retries    int64 // that have ended
	InputTokens          int64
	Cost                 float64 // in US dollars
}

// A Part places a summary in a study, as one of its variants, steps or candidates.
type Part struct {
	Name string
	// Linked is set when the study's page is in the folder above the part's.
	Linked bool
	// NoPlots says why the page has none. It is empty if it has them.
	NoPlots string
}
