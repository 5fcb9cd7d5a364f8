package harness

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/clients"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/transport"
)

func (p *Plan) resolveTarget() (err error) {
	c := &p.config
	if !c.Target.IsMock() {
		switch {
		case c.Simulate:
			return setting.Simulate.Errorf("cannot go with a real %s: only the mock runs on the virtual clock",
				setting.Target)
		case !c.Mock.IsZero():
			return setting.Target.Faultf("%s, %s, %s and the mock's other flags cannot go with a real %s",
				setting.Profile, setting.FailRate, setting.Latency, setting.Target)
		}
		if p.endpoint, err = remote.Resolve(c.Target); err == nil {
			p.run.Target = describe(p.endpoint)
		}
		return err
	}
	if p.profile, err = MockProfile(c.Mock, p.scenario); err != nil {
		return err
	}
	p.profile.BaseRates = p.scenario.BaseRates()
	p.profile.LongContext = slices.ContainsFunc(c.Target.Headers, func(line string) bool {
		return strings.EqualFold(strings.ReplaceAll(line, " ", ""), wire.LongContextHeader+":true")
	})
	if p.endpoint, err = remote.ResolveMock(c.Target, "http://127.0.0.1"); err != nil {
		return err
	}
	p.run.Target = describe(p.endpoint)
	return describeMock(&p.run.Target, c.Target, p.profile)
}

// MockProfile resolves o over the scenario's profile. If that is at fault, the error says where it is written.
func MockProfile(o mockgateway.Options, s *scenarios.Scenario) (*mockgateway.Profile, error) {
	name := s.Defaults().Profile
	p, err := o.Resolve(name)
	if err != nil && o.Profile == "" {
		if _, err := profile.Load(cmp.Or(name, "direct")); err != nil {
			return nil, s.Locate(name, err)
		}
	}
	return p, err
}

func describe(e *remote.Endpoint) record.Target {
	name, options := e.Info()
	return record.Target{Name: name, Wire: e.Wire.Name, Model: e.Model, Options: options}
}

func describeMock(t *record.Target, given transport.Options, p *mockgateway.Profile) (err error) {
	t.Default, t.Profile, t.ProfileChanges = given.Target == "", p.Name, p.Changes
	t.ProfileSpec, err = json.Marshal(p)
	return err
}

func (p *Plan) resolveClient() (err error) {
	c, preset := &p.config, cmp.Or(p.scenario.Defaults().Retry, p.endpoint.Wire.Preset)
	if p.settings.Settings, err = dispatch.Resolve(c.Client, preset); err != nil {
		return err
	}
	p.settings.Model = p.endpoint.Model
	p.run.Client = p.settings.Settings
	if p.assumesClient() {
		p.run.Scenario.Notes = append(slices.Clone(p.run.Scenario.Notes), clients.Of(p.run.Client.Retry).Assumed())
	}
	return nil
}

// assumesClient reports whether neither a capture nor the Config says how the application retries.
func (p *Plan) assumesClient() bool {
	given := p.config.Client
	return p.captured() && given.Retry == "" && given.Attempts == 0
}

// adoptClient starts from the captured application's own settings, wherever the Config leaves them open.
// Its wire is taken only for the mock, and its model only where the target speaks that wire.
func (p *Plan) adoptClient() {
	if !p.captured() {
		return
	}
	c, own := &p.config, p.traffic.Client
	if slices.Contains(dispatch.Presets(), own.Retry) {
		c.Client.Retry = cmp.Or(c.Client.Retry, own.Retry)
	}
	c.Client.NoBatching = c.Client.NoBatching || !c.Client.Batching && c.Client.Window == 0

	spoken := wire.SpokenFor(own.Wire)
	switch {
	case spoken == nil:
	case c.Target.IsMock():
		c.Target.Wire = cmp.Or(c.Target.Wire, spoken.Name)
		if c.Target.Wire == spoken.Name && spoken.Serves(own.Model) {
			c.Target.Model = cmp.Or(c.Target.Model, own.Model)
		}
	default:
		// resolveTarget reports any fault.
		e, err := remote.Resolve(c.Target)
		if err == nil && e.Wire == spoken {
			c.Target.Model = cmp.Or(c.Target.Model, own.Model)
		}
	}
}

const (
	defaultMaxCost = 1.0 // in US dollars, at a target that may bill
	dearestPrice   = 1e6 // a dollar a token
)

// listedModel matches Jev under the names that gateways give it. No other model's price is known.
var listedModel = regexp.MustCompile(`(?i)^(~?[\w-]+/)*jev(-latest|-preview|-\d[\d.-]*)?$`)

func checkPrice(price *float64) error {
	if price != nil && !(*price >= 0 && *price <= dearestPrice) {
		return setting.Price.Errorf("must be the dollars for a million input tokens, such as 0.15, not %v", *price)
	}
	return nil
}

// resolveMoney settles the spend cap and the price.
func (p *Plan) resolveMoney() error {
	c := &p.config
	if !(c.MaxCost >= 0) || math.IsInf(c.MaxCost, 0) {
		return setting.MaxCost.Errorf("must be a number of dollars above 0, not %v", c.MaxCost)
	}
	if err := checkPrice(c.Price); err != nil {
		return err
	}
	p.run.MaxCost, p.run.Price = c.MaxCost, (*gateway.Price)(c.Price)
	if p.endpoint.MayBill {
		p.run.MaxCost = cmp.Or(c.MaxCost, defaultMaxCost)
	}
	mock := c.Target.IsMock()
	known := mock || c.Price != nil || listedModel.MatchString(p.endpoint.Model)
	if p.run.MaxCost > 0 && !known {
		return setting.Price.Errorf("is needed to keep the model %q under the spend cap: "+
			"give its dollars for a million input tokens", p.endpoint.Model)
	}
	p.settings.MaxCost = p.run.MaxCost / float64(c.Shard.Processes())
	p.settings.Price, p.settings.Mock = p.run.Price, mock
	return nil
}
