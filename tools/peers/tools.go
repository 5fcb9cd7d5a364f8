//go:build linux

package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/wire"
)

// A load is one of three: a closed loop, a rate, or a burst.
type load struct {
	url         string
	http2       bool
	connections int // of a closed loop
	rate        int
	burst       int
	duration    time.Duration // a tool that cannot count keeps a burst up for this long
}

// A tool is a load generator.
type tool struct {
	name, program string
	// command is the arguments that make l and write to the folder out, or "" if the tool cannot.
	command func(l load, out string) string
}

var (
	probe    = probeWith("probe", "")
	released = &tool{"the release", "./released", probe.command}
	vegeta   = &tool{"vegeta", "vegeta", vegetaCommand}
	wrk      = &tool{"wrk", "wrk", wrkCommand}
	peers    = map[string]*tool{"vegeta": vegeta, "wrk": wrk, "k6": {"k6", "k6", k6Command},
		"bombardier": {"bombardier", "bombardier", bombardierCommand}}
)

func endpoint(base string) string { return base + wire.Vercel.Path }

func (l load) secure() bool { return strings.HasPrefix(l.url, "https:") }

// requests is how many a load at a rate has.
func (l load) requests() int { return int(time.Duration(l.rate) * l.duration / time.Second) }

// due is the place of request i in a constant schedule.
func (l load) due(start time.Time, i int) time.Time {
	return start.Add(time.Duration(i) * time.Second / time.Duration(l.rate))
}

func when(condition bool, flags string) string {
	if condition {
		return " " + flags
	}
	return ""
}

// probeWith is probe with more flags. It fails unless every call succeeds at the first try.
func probeWith(name, flags string) *tool {
	return &tool{name, "./probe", func(l load, out string) string {
		shape := fmt.Sprintf("-c %d --duration %v", l.connections, l.duration)
		if l.rate > 0 {
			shape = fmt.Sprintf("--rate %d --duration %v", l.rate, l.duration)
		} else if l.burst > 0 {
			shape = fmt.Sprintf("-n %d", l.burst)
		}
		return fmt.Sprintf("--target %s --out %s --require calls.first_try>=100%% %s %s", l.url, out, shape, flags) +
			when(l.secure(), "--ca cert.pem") + when(l.http2, "--http2")
	}}
}

func vegetaCommand(l load, out string) string {
	shape := fmt.Sprintf("-rate 0 -workers %d -max-workers %[1]d", l.connections+l.burst)
	if l.rate > 0 {
		shape = fmt.Sprintf("-rate %d", l.rate)
	}
	return fmt.Sprintf("attack -targets vegeta.txt -body body.json -header Content-Type:application/json "+
		"-output %s/vegeta.bin -http2=%t -duration %v %s",
		out, l.http2, l.duration, shape) + when(l.secure(), "-root-certs cert.pem")
}

func bombardierCommand(l load, _ string) string {
	shape := fmt.Sprintf("-c %d -d %v", l.connections, l.duration)
	if l.rate > 0 {
		shape = fmt.Sprintf("-r %d -d %v", l.rate, l.duration)
	} else if l.burst > 0 {
		shape = fmt.Sprintf("-c %d -n %[1]d", l.burst)
	}
	return "-p r -t 60s -m POST -f body.json -H Content-Type:application/json " + shape +
		when(l.secure(), "-k") + when(l.http2, "--http2") + " " + l.url
}

func wrkCommand(l load, _ string) string {
	if l.rate > 0 || l.http2 {
		return ""
	}
	return fmt.Sprintf("-t 1 -c %d -d %.0f --timeout 60 -s wrk.lua %s", l.connections+l.burst, l.duration.Seconds(), l.url)
}

const wrkScript = `wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = io.open("body.json"):read("*a")
`

func k6Command(l load, _ string) string {
	scenario := fmt.Sprintf(`{"executor":"constant-vus","vus":%d,"duration":"%v"}`, l.connections, l.duration)
	if l.rate > 0 {
		scenario = fmt.Sprintf(`{"executor":"constant-arrival-rate","rate":%d,"preAllocatedVUs":200,"duration":"%v"}`,
			l.rate, l.duration)
	} else if l.burst > 0 {
		scenario = fmt.Sprintf(`{"executor":"per-vu-iterations","vus":%d}`, l.burst)
	}
	// An empty address keeps k6 from serving its API.
	return fmt.Sprintf("run --no-usage-report --quiet --address= -e URL=%s -e SCENARIO=%s k6.js",
		l.url, scenario) + when(l.secure(), "--insecure-skip-tls-verify")
}

const k6Script = `import http from "k6/http";
const body = open("body.json");
export const options = { scenarios: { load: JSON.parse(__ENV.SCENARIO) } };
export default function () {
  http.post(__ENV.URL, body, { headers: { "Content-Type": "application/json" } }).json().answers.even.probability;
}
`

// line readies the files for t to make l, and returns its command line.
func (b *bench) line(t *tool, l load) string {
	b.write("vegeta.txt", "POST "+l.url+"\n")
	return t.program + " " + t.command(l, b.results())
}

// rows has a row for each of the tools that can make a load like l.
func rows(tools []*tool, l load, measure func(*tool) []float64) (all []row) {
	for _, t := range tools {
		if t.command(l, "") != "" {
			all = append(all, row{t.name, func() []float64 { return measure(t) }})
		}
	}
	return all
}
