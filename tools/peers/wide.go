//go:build linux

package main

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A feature is timed at a size and at ten times that size, which {n} stands for.
type feature struct {
	name    string // ends with the unit of size
	size    int
	command string // probe's arguments
	stored  string // those of a run that comes first, and is not timed
}

const (
	simulated = "--simulate --seed 1 --out results --profile direct --rate 1 -n {n} "
	// The mock is in the same process, and its time counts.
	overHTTP = "--seed 1 --out results --fail-rate 0 --latency 0 -c 32 -n {n} "
	// The mock is a process of its own, and only its time counts.
	atMock = "--target {mock} --out results -c 32 -n {n} "
)

var features = []feature{
	{"simulated `parity`, iteration", 30_000, simulated, ""},
	{"simulated `tribunal`, iteration", 10_000, simulated + "--scenario tribunal", ""},
	{"simulated `stagger`, iteration", 3_000, simulated + "--scenario stagger", ""},
	{"simulated `support`, iteration", 10_000, simulated + "--scenario support", ""},
	{"simulated `triage`, iteration", 10_000, simulated + "--scenario triage", ""},
	{"simulated `walk`, iteration", 2_000, simulated + "--scenario walk", ""},
	{"simulated, 64 questions, call", 1_000, simulated + "--cases small.jsonl --questions 64.json", ""},
	{"simulated, 255 options, call", 1_000, simulated + "--cases small.jsonl --questions 255.json", ""},
	{"simulated, 30 KB states, call", 3_000, simulated + "--cases large.jsonl --questions 1.json", ""},
	{"simulated, 80% of attempts fail, call", 10_000, simulated + "--fail-rate 0.8 --retry-attempts 10", ""},
	{"simulated burst, call", 5_000, "--simulate --seed 1 --out results --fail-rate 0 -n {n}", ""},
	{"simulated `--stages`, second", 1_000, "--simulate --seed 1 --out results --stages {n}s:3,10s:25,{n}s:3", ""},
	{"simulated `--traffic` of 200 calls, scale", 50, "--simulate --seed 1 --out results --traffic log.jsonl --scale {n}", ""},
	{"simulated `triage` with `--max-error`, iteration", 10_000, simulated + "--scenario triage --max-error 5%", ""},
	{"`tune`, iteration", 2_000, "tune --seed 1 --out results --profile direct --rate 5 -n {n} --require calls.p95<2s", ""},
	{"simulated `support` with `--journal`, iteration", 10_000, simulated + "--scenario support --journal results/journal", ""},
	{"simulated `tribunal` with `--trace`, iteration", 3_000, simulated + "--scenario tribunal --trace results/trace", ""},
	{"HTTP, 20-byte states, call", 10_000, overHTTP + "--cases small.jsonl --questions 1.json", ""},
	{"HTTP, 30 KB states, call", 1_000, overHTTP + "--cases large.jsonl --questions 1.json", ""},
	{"HTTP, 64 questions, call", 1_000, overHTTP + "--cases small.jsonl --questions 64.json", ""},
	{"HTTP, 255 options, call", 1_000, overHTTP + "--cases small.jsonl --questions 255.json", ""},
	{"HTTP, `walk`, iteration", 1_000, overHTTP + "--scenario walk", ""},
	{"HTTP, 80% of attempts fail, call", 2_000, overHTTP + "--fail-rate 0.8 --retry-attempts 10 --retry-backoff 1us", ""},
	{"`mock`, 20-byte states, request", 10_000, atMock + "--cases small.jsonl --questions 1.json", ""},
	{"`mock`, 30 KB states, request", 1_000, atMock + "--cases large.jsonl --questions 1.json", ""},
	{"`mock`, 64 questions, request", 1_000, atMock + "--cases small.jsonl --questions 64.json", ""},
	{"`mock`, 255 options, request", 1_000, atMock + "--cases small.jsonl --questions 255.json", ""},
	{"`compare` of 5 variants in 10 rounds, iteration of a round", 100, "compare --simulate --seed 1 --out results --rate 2 -n {n}", ""},
	{"`compare` of 5 variants, round", 10, "compare --simulate --seed 1 --out results --rounds {n}", ""},
	{"`capacity`, second of a step", 60, "capacity --simulate --seed 1 --out results --require calls.p95<800ms --duration {n}s", ""},
	{"`report` with its HTML, call", 100_000, "report results", simulated},
	{"`report` of 255 options, call", 1_000, "report results", simulated + "--cases small.jsonl --questions 255.json"},
	{"`report` of 64 questions, call", 1_000, "report results", simulated + "--cases small.jsonl --questions 64.json"},
	{"`report` of mostly retries, call", 10_000, "report results", simulated + "--fail-rate 0.8 --retry-attempts 10"},
	{"`export`, call", 30_000, "export results", simulated},
	{"`fit`, call", 30_000, "fit results", simulated},
	{"`replay`, iteration", 10_000, "replay results/journal --scenario support --enter 0.9 --exit 0.7", simulated + "--scenario support --journal results/journal"},
}

func (b *bench) wide() {
	b.writeCases()
	t := table{title: "Every feature at two sizes",
		columns: []string{"size", "CPU ms", "at ten times the size", "growth", "µs for each more"}}
	for _, f := range features {
		t.rows = append(t.rows, row{f.name, func() []float64 {
			small, large := micros(b.time(f, f.size)), micros(b.time(f, 10*f.size))
			return []float64{float64(f.size), small / 1000, large / 1000, large / small, (large - small) / float64(9*f.size)}
		}})
	}
	b.print(t)
}

// time gives CPU time.
func (b *bench) time(f feature, size int) time.Duration {
	address := freeAddress()
	filled := strings.NewReplacer("{n}", strconv.Itoa(size), "{mock}", endpoint("http://"+address))
	run := func(arguments string) usage { return b.run(b.toolCore, "./probe "+filled.Replace(arguments)) }
	b.results()
	if f.stored != "" {
		run(f.stored)
	}
	if strings.Contains(f.command, "{mock}") {
		return b.serve(b.serverCore, mockAt+address, address, func() { run(f.command) }).cpu
	}
	return run(f.command).cpu
}

func (b *bench) writeCases() {
	each := func(n int, separator, format string) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, separator)
	}
	const boolean = `"q%d": {"type": "boolean", "instructions": "Does rule %[1]d apply?"}`
	const labels = `, "labels": {"q0": true}}`
	choice := `"which": {"type": "choice", "instructions": "Which?", "criteria": [` + each(255, ",", `"option %d"`) + "]}"
	text := strings.Repeat("The parcel came late, again. ", 1035)
	b.write("1.json", "{"+each(1, ",", boolean)+"}")
	b.write("64.json", "{"+each(64, ",", boolean)+"}")
	b.write("255.json", "{"+each(1, ",", boolean)+", "+choice+"}")
	b.write("log.jsonl", each(200, "\n", `{"at_ms": %de4}`))
	b.write("small.jsonl", each(200, "\n", `{"state": {"ticket": "t%06d"}`+labels))
	b.write("large.jsonl", each(200, "\n", `{"state": {"ticket": %d, "text": "`+text+`"}`+labels))
}
