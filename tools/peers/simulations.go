//go:build linux

package main

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/stats"
)

func (b *bench) simulate() {
	simulation := func(flags string) row {
		return row{"`" + flags + "`", func() []float64 {
			u := b.run(b.toolCore, "./probe --simulate --seed 1 --json --out "+b.results()+" "+flags)
			return []float64{stats.Millis(u.wall), u.summary().Wall / stats.Millis(u.wall)}
		}}
	}
	const hour = "--rate 50 --duration 1h"
	b.print(table{title: "Simulation, report included", columns: []string{"ms", "times real time"}, rows: []row{
		simulation("-n 50"), simulation(hour), simulation(hour + " --scenario tribunal"),
	}})
}

var studyFlags = map[string]string{"compare": "--rate 2 -n 200", "capacity": "--require calls.p95<1500ms"}

func (b *bench) studies() {
	for _, command := range []string{"compare", "capacity"} {
		for _, scenario := range []string{"tribunal", "stagger"} {
			b.printStudy(command, scenario, 1.5, 2.5,
				rows(b.withRelease(probe), load{}, func(t *tool) []float64 { return b.study(t, command, scenario) }))
		}
	}
}

func (b *bench) printStudy(command, scenario string, least, aim float64, rows []row) {
	title := fmt.Sprintf("`%s` of `%s`", command, scenario)
	b.print(table{
		title: title, columns: []string{"calls for a second of CPU", "seconds"}, rows: rows,
		goals: []goal{
			{what: title + ": calls for a second of CPU", against: rows[1].name, must: least, aim: aim, atLeast: true},
		},
	})
}

// study gives the calls that a study simulates for a second of CPU, and its seconds.
func (b *bench) study(t *tool, command, scenario string) []float64 {
	u := b.run(b.bothCores, fmt.Sprintf("%s %s --simulate --seed 1 --json --out %s --scenario %s %s",
		t.program, command, b.results(), scenario, studyFlags[command]))
	var calls float64
	for _, step := range u.summary().Steps {
		calls += step.Summary.Calls.Total
	}
	if command == "compare" { // whose summary leaves some rounds out
		for _, path := range must.Get(filepath.Glob(b.path("results/*/*/record.jsonl"))) {
			calls += float64(bytes.Count(must.Get(os.ReadFile(path)), []byte("\n"+`{"call":`)))
		}
	}
	if calls == 0 {
		panic("the study's calls could not be counted")
	}
	return []float64{calls / u.cpu.Seconds(), u.wall.Seconds()}
}

// tune has Go benchmarks count its calls and try the grid, which the command cannot.
func (b *bench) tune() {
	b.run(b.bothCores, "go test -C repository -c -o "+b.path("harness.test")+" ./harness")
	b.withRelease()
	for _, scenario := range []string{"tribunal", "stagger"} {
		b.printStudy("tune", scenario, 3, 5, []row{
			{probe.name, func() []float64 { return b.benchmark("TuneSpeed/"+scenario, "calls/cpu-s", "s") }},
			{"the release's `compare`", func() []float64 { return b.study(released, "compare", scenario) }},
		})
	}
	const title = "`tune` on an hour of real arrivals"
	b.print(table{
		title: title, columns: []string{"times as fast as a grid", "cost over the grid's best", "seconds"}, rounds: 1,
		rows: []row{{probe.name, func() []float64 {
			return b.benchmark("TuneBesideAGrid", "times-faster", "cost/best", "s")
		}}},
		goals: []goal{
			{what: title + ": times as fast as a grid", must: 10, atLeast: true, absolute: true},
			{what: title + ": cost over the grid's best", column: 1, must: 1.03, absolute: true},
			{what: title + ": seconds", column: 2, aim: 10, absolute: true},
		},
	})
}

// benchmark runs one of harness's, and gives its figures in these units. One that skips or fails has none.
func (b *bench) benchmark(name string, units ...string) (figures []float64) {
	p := b.prepare(b.bothCores, b.path("harness.test")+" -test.run ^$ -test.benchtime 1x -test.bench "+name)
	p.Dir = b.path("repository/harness")
	b.succeeds(name, func() { p.start().wait() })
	words := strings.Fields(p.stdout.String())
	for _, unit := range units {
		figure, at := math.NaN(), slices.Index(words, unit)
		if at > 0 {
			_, _ = fmt.Sscan(words[at-1], &figure) // a failure's words are no figure
		}
		figures = append(figures, figure)
	}
	return figures
}
