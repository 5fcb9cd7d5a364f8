// Package tuning judges the trials of a search for settings, concludes from them, and words the advice.
// It does not choose what to try.
package tuning

import (
	"cmp"
	"slices"

	"github.com/jevprobe/probe/internal/clients"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// A Tuning is the result of a search for a client's settings.
type Tuning struct {
	Finding string `json:"finding"`
	// Settings are the advice, and Code gives them to the client. They are null and empty if there is none.
	Settings map[setting.Name]string `json:"settings"`
	Code     string                  `json:"code"`
	// Verdict is whether the Best settings meet every requirement with room to spare, on fresh seeds.
	Verdict   stats.Verdict `json:"verdict"`
	Confirmed bool          `json:"confirmed"`         // the verdict is yes
	Complete  bool          `json:"complete"`          // the search was not interrupted
	Command   string        `json:"command,omitempty"` // checks the advice in real time
	measured.Gaps
	Warnings []string `json:"warnings"`
	Notes    []string `json:"notes"`

	Client string `json:"client"` // the library's preset
	Seed   uint64 `json:"seed"`
	// AssumedClient is set if a capture did not show the library, and none was named.
	AssumedClient bool `json:"client_assumed,omitempty"`
	// Today has the settings that were given, and Options the best that the library's own options can give.
	// Wrapper is null unless code around the library does clearly better.
	Today   *Trial `json:"today"`
	Options *Trial `json:"options"`
	Wrapper *Trial `json:"wrapper"`

	Summary  *reports.Summary `json:"summary"`  // of the Best
	Baseline *reports.Summary `json:"baseline"` // of Today

	LatencyMetric string  `json:"latency_metric"`
	Tried         []Point `json:"tried"`
	// Storms counts the settings that were left out for what they would do in an outage.
	Storms int `json:"retry_storms"`
	// Live is set if Command goes to a real target.
	Live bool `json:"live"`
	// BlindCheck is set if today's settings miss a requirement, but not in the part of the load that Command plays.
	BlindCheck bool `json:"-"`

	Run     record.Run     `json:"-"` // with today's settings
	Require []reports.Gate `json:"-"`
}

// A Point is how some settings did in the search.
type Point struct {
	Cost    figure.Figure `json:"cost_per_1000_ok_usd"`
	Latency figure.Figure `json:"latency_ms"`
	Meets   bool          `json:"meets"`
}

// Note adds a trial to those that were tried.
func (t *Tuning) Note(trial *Trial) {
	t.Tried = append(t.Tried, Point{trial.Cost, trial.Latency, trial.Verdict == stats.Yes})
}

// Best is the trial that is advised or, if none is, the one that came nearest.
func (t *Tuning) Best() *Trial { return cmp.Or(t.Wrapper, t.Options, t.Today) }

// Library is the client that the advice is for.
func (t *Tuning) Library() clients.Library {
	if t.AssumedClient {
		return clients.Of(t.Client).Unknown()
	}
	return clients.Of(t.Client)
}

// Reason is the metric that decides between today's settings and the Best, where the requirements do not.
// That is the cost, unless the Best was chosen only for its room to spare, or for a miss that is not gated.
func (t *Tuning) Reason(gated bool) string {
	tight := doubted(t.Today)
	forRoom := t.Today.Passed && !t.Best().cheaperThan(t.Today)
	if len(tight) > 0 && (forRoom || !gated && !t.Today.Met) {
		return tight[0].Metric
	}
	return "cost.per_1000_calls"
}

func (t *Tuning) latencyMetric() string {
	for _, g := range t.Require {
		if g.Unit == present.Milliseconds && pooled.MatchString(g.Name) {
			return g.Name
		}
	}
	return "calls.p95"
}

// wrapperWins reports whether a wrapper does clearly better than the library's own options.
func (t *Tuning) wrapperWins() bool {
	w, own := t.Wrapper, t.Options
	switch {
	case w == nil || own == nil || t.Library().Own(w.Client) == w.Client:
		return false
	case own.Verdict == stats.Yes:
		return w.cheaperThan(own)
	}
	return w.Verdict == stats.Yes || w.Passed && !own.Passed || w.Shortfall < own.Shortfall-0.05
}

// Conclude makes the one decision from Today, Options and Wrapper. If there is advice, check gives its Command.
// todayIsSafe says that today's settings are no retry storm, and so may stay.
func (t *Tuning) Conclude(todayIsSafe bool, check func() string) {
	if t.Complete && todayIsSafe && t.Today.Verdict == stats.Yes && !t.Options.cheaperThan(t.Today) {
		t.Options = t.Today
	}
	if !t.wrapperWins() {
		t.Wrapper = nil
	}
	best := t.Best()
	t.Summary, t.Baseline, t.Gaps = best.Summary, t.Today.Summary, best.Summary.Gaps
	t.Verdict, t.LatencyMetric = best.Verdict, t.latencyMetric()
	if !t.Complete {
		t.Verdict = stats.CannotTell
	}
	t.Confirmed = t.Verdict == stats.Yes
	for _, trial := range []*Trial{t.Options, best} {
		if trial != nil && trial.Verdict == stats.Yes {
			trial.Code = t.Library().Code(trial.Client)
		}
	}
	if best.Verdict == stats.Yes {
		t.Settings, t.Code, t.Command = best.Settings, best.Code, check()
	}
	t.Warnings, t.Notes = t.warnings(), t.notes()
	t.Finding = t.finding().String()
}

// Whole reports whether a tuning that was read from a file has all that its reports need.
func (t *Tuning) Whole() bool {
	lacksOptions := t.Wrapper != nil && t.Options == nil
	if t.Today == nil || t.Summary == nil || t.Baseline == nil || lacksOptions {
		return false
	}
	return !slices.ContainsFunc(t.Choices(), func(c Choice) bool { return len(c.Gates) != len(t.Today.Gates) })
}
