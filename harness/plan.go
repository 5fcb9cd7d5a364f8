package harness

import (
	"cmp"

	"github.com/jevprobe/probe/harness/internal/load"
	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// A Plan is a Config that has been checked and filled in. Making one sends and writes nothing.
type Plan struct {
	config Config
	run    record.Run
	work
	settings dispatch.Config
	endpoint *remote.Endpoint     // for the mock, a stand-in until it listens
	profile  *mockgateway.Profile // nil unless the target is the mock

	searchesRate bool // it is a survey or a capacity search, whose rate the user only bounds
	gates        []reports.Gate

	firstInput int64 // the input of iteration 0, so that repeated runs can use other states
}

// Prepare checks c and reads the files that it names.
func Prepare(c Config) (*Plan, error) {
	w, err := readWork(c, "")
	if err != nil {
		return nil, err
	}
	return prepare(c, w)
}

func prepare(c Config, w work) (*Plan, error) {
	scenario := w.scenario
	p := &Plan{config: c, work: w, run: record.Run{
		Format: record.Format, Program: Version(), Seed: c.Seed, Simulated: c.Simulate,
		Scenario: w.info(), Require: c.Require, MaxError: c.MaxError, Shard: c.Shard,
	}}
	if len(c.Require) == 0 {
		p.run.Require = scenario.Defaults().Require
	}
	err := cmp.Or(threshold.CheckAllowance(c.MaxError), scenario.CheckInputs())
	if err != nil {
		return nil, err
	}
	if p.run.Load, err = load.Resolve(c.Load, scenario, w.traffic); err != nil {
		return nil, err
	}
	p.adoptClient()
	steps := []func() error{
		p.resolveTarget, p.resolveClient, p.resolveMoney, p.load().Check,
		p.checkClock, p.checkLabels, p.checkDescriptors, p.checkReplay,
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	for _, text := range p.run.Require {
		gates, err := outcome.ParseGates([]string{text}, &p.run)
		if err != nil {
			return nil, scenario.Locate(text, err)
		}
		p.gates = append(p.gates, gates...)
	}
	return p, p.checkOutputs()
}

// Info is the whole resolved configuration, as the record's first line will have it.
func (p *Plan) Info() record.Run { return p.run }

// Sources names the scenario's files, which another machine would need.
func (p *Plan) Sources() scenarios.Sources { return p.scenario.Sources() }

// load is derived when it is needed, since a study changes the seed and the rate of its copies of a plan.
func (p *Plan) load() load.Plan {
	return load.Plan{
		Load: p.run.Load, Seed: p.run.Seed, Shard: p.run.Shard,
		Instants: p.scenario.Arrivals(), Source: p.traffic, Room: p.mostAtOnce(),
	}
}

// mostIterations bounds the whole run's iterations. It is 0 for a closed loop that only time ends.
func (p *Plan) mostIterations() int64 { return p.load().Shape().Most() }

// limited is n attempts, or as many as so many clients allow in flight.
func (p *Plan) limited(n int64, clients int) int64 {
	if p.settings.MaxInFlight == 0 {
		return n
	}
	return min(n, int64(p.settings.MaxInFlight)*int64(clients))
}
