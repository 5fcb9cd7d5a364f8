package mockgateway

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/profile"
)

func TestOptionsChangeTheProfile(t *testing.T) {
	o := Options{FailRate: new(0.5), Latency: new(0 * ms), Temperature: new(2.0), Faults: []string{"hang: {rate: 1%, from: 1ms}", "outage"}}
	p := must.Get(o.Resolve("vercel-burst"))
	want := builtInProfile("vercel-burst")
	want.Latency, want.Answers.Temperature = profile.Latency{}, 2
	want.Faults = []profile.Fault{{Errors: &profile.Errors{Rate: 0.5}}, {Hang: &profile.Hang{Rate: 0.01, Schedule: profile.Schedule{From: profile.Duration(ms)}}}, {Outage: &profile.Outage{}}}
	want.Changes = []string{
		"fail-rate 0.5 in place of its faults and limits", "latency 0s", "fault hang: {rate: 1%, from: 1ms}", "fault outage", "temperature 2",
	}
	if diff := cmp.Diff(want, p); diff != "" || !p.Instant() || o.IsZero() {
		t.Errorf("instant %v, zero %v: %s", p.Instant(), o.IsZero(), diff)
	}
}

func TestErrorsTakeAnyOneRate(t *testing.T) {
	for _, text := range []string{"rate: 0", "per_in_flight: 1%", "per_thousand_tokens: 1%"} {
		p, err := Options{Faults: []string{"errors: {" + text + "}"}}.Resolve("")
		if err == nil {
			err = p.Check()
		}
		if err != nil {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]Options{
		`profile: no built-in profile is called "vercell"; did you mean "vercel"?`: {Profile: "vercell"},
		"profile: absent.yaml: ":              {Profile: "absent.yaml"},
		"fail-rate is 34":                     {FailRate: new(34.0)},
		"fail-rate is NaN":                    {FailRate: new(math.NaN())},
		"latency is -1ms":                     {Latency: new(-ms)},
		"request-limit is -1":                 {RequestLimit: new(-1.0)},
		"token-limit is NaN":                  {TokenLimit: new(math.NaN())},
		"accuracy is 0":                       {Accuracy: new(0.0)},
		"temperature is -1":                   {Temperature: new(-1.0)},
		"repeat-noise is 2":                   {RepeatNoise: new(2.0)},
		`fault "hang": "rate" is missing`:     {Faults: []string{"hang"}},
		`fault "hang: {rat: 1}": unknown key`: {Faults: []string{"hang: {rat: 1}"}},
	} {
		if _, err := o.Resolve(""); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestListenChecksAProfileBuiltInGo(t *testing.T) {
	_, err := Listen("127.0.0.1:0", &Profile{Faults: []profile.Fault{{Hang: &profile.Hang{Rate: 2}}}}, 1, nil)
	if err == nil || !strings.Contains(err.Error(), `"rate" is 2`) {
		t.Error(err)
	}
}

func TestRateLimitsAreThePublishedOnesOrTheUsers(t *testing.T) {
	const offered, seconds, tokens = 500, 20, 276.0
	for name, c := range map[string]struct {
		options   Options
		perSecond float64
	}{
		"TypeSafe's requests":     {Options{Profile: "direct"}, 80},
		"the provider's tokens":   {Options{Profile: "vercel"}, 100_000 / tokens},
		"more requests":           {Options{Profile: "direct", RequestLimit: new(200.0)}, 200},
		"no limit on requests":    {Options{Profile: "direct", RequestLimit: new(0.0)}, 100_000 / tokens},
		"fewer tokens":            {Options{Profile: "direct", TokenLimit: new(2760.0)}, 10},
		"no limits":               {Options{Profile: "direct", RequestLimit: new(0.0), TokenLimit: new(0.0)}, offered},
		"where there was none":    {Options{Profile: "openrouter", RequestLimit: new(30.0)}, 30},
		"for one by the minute":   {Options{Profile: "vercel-free", RequestLimit: new(30.0)}, 30},
		"beside a rate of errors": {Options{FailRate: new(0.0), RequestLimit: new(30.0)}, 30},
	} {
		p := must.Get(c.options.Resolve(""))
		trial := newTrial(p, 1)
		for i := range offered * seconds {
			trial.send(time.Duration(i)*time.Second/offered, gateway.Attempt{Request: request(1)})
		}
		passed := offered*seconds - count(trial.run(), ended("429"))
		want := min(c.perSecond*(seconds+1), offered*seconds) // the first second's allowance is there at once
		if math.Abs(float64(passed)-want) > 2 || p.Check() != nil {
			t.Errorf("%s: %d passed, want %.0f (%v)", name, passed, want, p.Check())
		}
	}
}
