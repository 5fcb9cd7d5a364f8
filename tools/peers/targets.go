//go:build linux

package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	json "github.com/goccy/go-json"
)

var released = &tool{"the release", func(l load, out string) string {
	return strings.Replace(probe.command(l, out), "./probe", "./released", 1)
}}

// targets sets probe against its goals for speed, beside the released program and vegeta.
func (b *bench) targets() error {
	if _, err := os.Stat(b.path("released")); err != nil {
		if _, _, err := b.buildReleased(); err != nil {
			return err
		}
	}
	b.heading("Targets")
	defer fmt.Fprintln(b.out)
	return errors.Join(b.withNginx(b.requestGoals), b.pacedGoals(), b.studyGoals())
}

// beside has probe and others take turns, and judges each goal by the tool that it is against.
// Each list of goals is for one of the figures that measure gives.
func (b *bench) beside(measure func(*tool) ([]float64, error), goals ...[]goal) error {
	t := table{columns: make([]string, len(goals))}
	for _, candidate := range append(slices.Clone(b.tools), released) {
		needed := slices.ContainsFunc(slices.Concat(goals...), func(g goal) bool { return g.against == candidate.name })
		if needed || candidate == probe {
			t.rows = append(t.rows, row{candidate.name, func() ([]float64, error) { return measure(candidate) }})
		}
	}
	samples, err := b.sample(t)
	if err != nil {
		return err
	}
	for column, list := range goals {
		for _, g := range list {
			i := slices.IndexFunc(t.rows, func(r row) bool { return r.name == g.against })
			if i >= 0 { // a missing peer has been named
				b.judge(g, samples[0][column], samples[i][column])
			}
		}
	}
	return nil
}

func (b *bench) requestGoals(n *nginx) error {
	perCPUSecond := func(l load) func(*tool) ([]float64, error) {
		return func(t *tool) ([]float64, error) {
			u, requests, err := b.saturate(n, t, l)
			return []float64{requests / u.cpu.Seconds()}, err
		}
	}
	const what = "requests for a second of CPU, HTTP/"
	return errors.Join(
		b.beside(perCPUSecond(load{url: endpoint("https://" + n.http2), http2: true}),
			[]goal{{what: what + "2", against: vegeta.name, must: 2, aim: 2.5}}),
		b.beside(perCPUSecond(load{url: endpoint("http://" + n.plain)}), []goal{
			{what: what + "1.1", against: released.name, must: 1},
			{what: what + "1.1", against: vegeta.name, must: 2.1, aim: 2.9},
		}))
}

func (b *bench) pacedGoals() error {
	l := load{rate: 5000, duration: b.duration}
	paced := func(t *tool) ([]float64, error) {
		visits, u, err := b.timeRequests(t, l, 0)
		_, p99 := lateQuantiles(visits, l)
		return []float64{p99, 100 * u.cpu.Seconds() / u.wall.Seconds()}, err
	}
	return b.beside(paced,
		[]goal{{what: "p99 lateness at 5,000 a second, µs", against: released.name, must: 1, atMost: true}},
		[]goal{{what: "% of a core at 5,000 a second", against: vegeta.name, aim: 1, atMost: true}})
}

// A study is a command whose simulated calls can be counted afterwards.
type study struct {
	name, flags string
	calls       func(b *bench, summary []byte) (float64, error)
}

var studies = []study{
	{"compare", "--rate 2 -n 200", recordedCalls},
	{"capacity", "--require calls.p95<1500ms", callsOfSteps},
}

func (b *bench) studyGoals() (err error) {
	for _, s := range studies {
		for _, scenario := range []string{"tribunal", "stagger"} {
			measure := func(t *tool) ([]float64, error) {
				program := map[*tool]string{probe: "./probe", released: "./released"}[t]
				u, err1 := b.run(b.bothCores(), fmt.Sprintf("%s %s --simulate --seed 1 --json --out %s --scenario %s %s",
					program, s.name, b.results(), scenario, s.flags))
				calls, err2 := s.calls(b, u.stdout)
				return []float64{calls / u.cpu.Seconds(), u.wall.Seconds()}, errors.Join(err1, err2)
			}
			what := fmt.Sprintf("`%s` of `%s`: ", s.name, scenario)
			err = errors.Join(err, b.beside(measure,
				[]goal{{what: what + "calls for a second of CPU", against: released.name, must: 1.5, aim: 2.5}},
				[]goal{{what: what + "seconds", against: released.name, aim: 1, atMost: true}}))
		}
	}
	return err
}

// recordedCalls counts those of a comparison's every round. Its summary leaves some rounds out.
func recordedCalls(b *bench, _ []byte) (calls float64, err error) {
	paths, _ := filepath.Glob(b.path("results/*/*/record.jsonl")) // the pattern is well formed
	for _, path := range paths {
		text, readErr := os.ReadFile(path)
		calls, err = calls+float64(bytes.Count(text, []byte("\n"+`{"call":`))), errors.Join(err, readErr)
	}
	return calls, err
}

func callsOfSteps(_ *bench, summary []byte) (calls float64, err error) {
	var search struct {
		Steps []struct {
			Summary struct{ Calls struct{ Total float64 } }
		}
	}
	err = json.Unmarshal(summary, &search)
	for _, step := range search.Steps {
		calls += step.Summary.Calls.Total
	}
	return calls, err
}
