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

// requests is how many a load at a rate has.
func (l load) requests() int { return int(time.Duration(l.rate) * l.duration / time.Second) }

// due is the place of request i in a constant schedule.
func (l load) due(start time.Time, i int) time.Time {
	return start.Add(time.Duration(i) * time.Second / time.Duration(l.rate))
}

func endpoint(base string) string { return base + wire.Vercel.Path }

// A tool is a load generator. Its arguments are the common ones, and those for the load, where {n} is its size.
type tool struct {
	name, program, common            string
	closed, paced, burst, tls, http2 string
}

var (
	// probe fails unless every call succeeds at the first try.
	probe = &tool{
		name: "probe", program: "./probe", common: "--target {url} --out results --require calls.first_try>=100%",
		closed: "-c {n} --duration {time}", paced: "--rate {n} --duration {time}", burst: "-n {n}",
		tls: "--ca cert.pem", http2: "--http2",
	}
	released = &tool{"the release", "./released",
		probe.common, probe.closed, probe.paced, probe.burst, probe.tls, probe.http2}
	vegeta = &tool{
		name: "vegeta", program: "vegeta",
		common: "attack -targets vegeta.txt -body body.json -header Content-Type:application/json " +
			"-output results/vegeta.bin -duration {time} -http2=false",
		closed: "-rate 0 -workers {n} -max-workers {n}", paced: "-rate {n}", burst: "-rate 0 -workers {n} -max-workers {n}",
		tls: "-root-certs cert.pem", http2: "-http2=true",
	}
	wrk = &tool{name: "wrk", program: "wrk", common: "-t 1 -c {n} -d {time} --timeout 60 -s wrk.lua {url}"}
	k6  = &tool{
		name: "k6", program: "k6",
		common: "run --no-usage-report --quiet --address= -e URL={url} k6.js", // with no address it serves no API
		closed: `-e SCENARIO={"executor":"constant-vus","vus":{n},"duration":"{time}"}`,
		paced:  `-e SCENARIO={"executor":"constant-arrival-rate","rate":{n},"preAllocatedVUs":200,"duration":"{time}"}`,
		burst:  `-e SCENARIO={"executor":"per-vu-iterations","vus":{n}}`,
		tls:    "--insecure-skip-tls-verify",
	}
	bombardier = &tool{
		name: "bombardier", program: "bombardier",
		common: "-p r -t 60s -m POST -f body.json -H Content-Type:application/json {url}",
		closed: "-c {n} -d {time}", paced: "-r {n} -d {time}", burst: "-c {n} -n {n}", tls: "-k", http2: "--http2",
	}
	peers = map[string]*tool{"vegeta": vegeta, "wrk": wrk, "k6": k6, "bombardier": bombardier}
)

func probeWith(name, flags string) *tool {
	t := *probe
	t.name, t.common = name, t.common+" "+flags
	return &t
}

const wrkScript = `wrk.method = "POST"
wrk.headers["Content-Type"] = "application/json"
wrk.body = io.open("body.json"):read("*a")
`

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
	b.results()
	words := []string{t.program, t.common, t.closed}
	if l.rate > 0 {
		words[2] = t.paced
	} else if l.burst > 0 {
		words[2] = t.burst
	}
	if strings.HasPrefix(l.url, "https:") {
		words = append(words, t.tls)
	}
	if l.http2 {
		words = append(words, t.http2)
	}
	return strings.NewReplacer("{url}", l.url, "{n}", fmt.Sprint(l.connections+l.rate+l.burst),
		"{time}", fmt.Sprint(l.duration.Seconds(), "s")).Replace(strings.Join(words, " "))
}

// rows has a row for each of the tools that can make a load like l.
func rows(tools []*tool, l load, measure func(*tool) []float64) (all []row) {
	for _, t := range tools {
		if t != wrk || l.rate == 0 && !l.http2 {
			all = append(all, row{t.name, func() []float64 { return measure(t) }})
		}
	}
	return all
}
