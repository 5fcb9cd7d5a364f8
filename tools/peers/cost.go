//go:build linux

package main

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	json "github.com/goccy/go-json"
)

const connections = 64

// withNginx does nothing if nginx is not installed.
func (b *bench) withNginx(use func(*nginx) error) error {
	if !b.installed("nginx") {
		return nil
	}
	n, err := b.startNginx()
	if err != nil {
		return err
	}
	err = use(n)
	_, stopErr := n.stop()
	return errors.Join(err, stopErr)
}

// saturate runs a closed loop, and returns its usage and how many requests nginx had.
func (b *bench) saturate(n *nginx, t *tool, l load) (usage, float64, error) {
	l.connections, l.duration = connections, b.duration
	before, err1 := n.requests()
	u, err2 := b.run(b.toolCore, b.line(t, l))
	after, err3 := n.requests()
	return u, after - before - 1, errors.Join(err1, err2, err3)
}

var costColumns = []string{"CPU µs a call", "of which user", "calls a second"}

// costs are the figures for costColumns, where a request holds so many calls.
func (b *bench) costs(n *nginx, t *tool, l load, callsEach float64) ([]float64, error) {
	u, requests, err := b.saturate(n, t, l)
	calls := requests * callsEach
	return []float64{micros(u.cpu) / calls, micros(u.user) / calls, calls / b.duration.Seconds()}, err
}

func (b *bench) costTable(title string, n *nginx, l load) table {
	return table{
		title: title, columns: costColumns, ratios: 1,
		rows: rows(b.tools, l, func(t *tool) ([]float64, error) { return b.costs(n, t, l, 1) }),
	}
}

func (b *bench) cpu() error {
	return b.withNginx(func(n *nginx) error {
		plain := load{url: endpoint("http://" + n.plain)}
		if err := b.print(b.costTable("HTTP/1.1", n, plain)); err != nil {
			return err
		}
		t := table{title: "Batched calls", columns: costColumns, ratios: 1}
		// Its retry preset allows 8 in flight, which is fewer than the others' connections.
		for _, flags := range []string{"--scenario tribunal", fmt.Sprint("--scenario tribunal --max-in-flight ", connections)} {
			t.rows = append(t.rows, row{"probe `" + flags + "`", func() ([]float64, error) {
				// An unusual path may hold a key, so probe would stop at $1.
				tribunal := load{url: endpoint("http://" + n.plain + "/tribunal")}
				return b.costs(n, probeWith("", flags+" --max-cost 1000"), tribunal, 3)
			}})
		}
		if slices.Contains(b.tools, vegeta) {
			t.rows = append(t.rows, row{vegeta.name, func() ([]float64, error) { return b.costs(n, vegeta, plain, 1) }})
		}
		return b.print(t)
	})
}

func (b *bench) tls() error {
	return b.withNginx(func(n *nginx) error {
		if err := b.print(b.costTable("HTTP/1.1 over TLS 1.3", n, load{url: endpoint("https://" + n.tls)})); err != nil {
			return err
		}
		return b.print(b.costTable("HTTP/2 over TLS 1.3", n, load{url: endpoint("https://" + n.http2), http2: true}))
	})
}

var wrkCount = regexp.MustCompile(`(\d+) requests in .*\nRequests/sec`) // wrk puts any failures between the two

func (b *bench) serveMock() (server *process, address string, err error) {
	if err = freeAddresses(&address); err == nil {
		server, err = b.serve(address, "./probe mock --latency 0 --fail-rate 0 --listen "+address)
	}
	return server, address, err
}

var serverColumns = []string{"CPU µs a request", "requests a second"}

// underWrk has wrk load a server from a core, stops the server, and gives the figures for serverColumns.
func (b *bench) underWrk(core string, server *process, address string) ([]float64, error) {
	u, err := b.run(core, b.line(wrk,
		load{url: endpoint("http://" + address), connections: connections, duration: b.duration}))
	served, stopErr := server.stop()
	count := wrkCount.FindSubmatch(u.stdout)
	if count == nil {
		return nil, errors.Join(err, stopErr, fmt.Errorf("not every request succeeded:\n%s", u.stdout))
	}
	requests, _ := strconv.ParseFloat(string(count[1]), 64)
	return []float64{micros(served.cpu) / requests, requests / b.duration.Seconds()}, stopErr
}

// mock has wrk load each server, and takes the server's own CPU time.
func (b *bench) mock() error {
	if !b.installed("nginx") || !b.installed("wrk") {
		return nil
	}
	return b.print(table{title: "The mock as a server", columns: serverColumns, ratios: 1, rows: []row{
		{"probe mock", func() ([]float64, error) {
			server, address, err := b.serveMock()
			if err != nil {
				return nil, err
			}
			return b.underWrk(b.toolCore, server, address)
		}},
		{"nginx", func() ([]float64, error) {
			n, err := b.startNginx()
			if err != nil {
				return nil, err
			}
			return b.underWrk(b.toolCore, n.process, n.plain)
		}},
	}})
}

// report has each tool read back what it wrote of a closed loop.
func (b *bench) report() error {
	return b.withNginx(func(n *nginx) error {
		reading := func(t *tool, line string) row {
			return row{t.name, func() ([]float64, error) {
				_, calls, err := b.saturate(n, t, load{url: endpoint("http://" + n.plain)})
				one, err1 := b.run(b.toolCore, line)
				two, err2 := b.run(b.bothCores(), line)
				return []float64{micros(one.wall) / calls, micros(two.wall) / calls}, errors.Join(err, err1, err2)
			}}
		}
		t := table{title: "Reporting on a stored run", columns: []string{"µs a call, one core", "two cores"}, ratios: 2}
		t.rows = []row{reading(probe, "./probe report results")}
		if slices.Contains(b.tools, vegeta) {
			t.rows = append(t.rows, reading(vegeta, "vegeta report results/vegeta.bin"))
		}
		return b.print(t)
	})
}

func (b *bench) simulate() error {
	simulation := func(flags string) row {
		return row{"`" + flags + "`", func() ([]float64, error) {
			u, err := b.run(b.toolCore, "./probe --simulate --seed 1 --json --out "+b.results()+" "+flags)
			if err != nil {
				return nil, err
			}
			var summary struct {
				Wall float64 `json:"wall_ms"`
			}
			err = json.Unmarshal(u.stdout, &summary)
			return []float64{millis(u.wall), summary.Wall / millis(u.wall)}, err
		}}
	}
	const hour = "--rate 50 --duration 1h"
	return b.print(table{title: "Simulation, report included", columns: []string{"ms", "times real time"}, rows: []row{
		simulation("-n 50"), simulation(hour), simulation(hour + " --scenario tribunal"),
	}})
}
