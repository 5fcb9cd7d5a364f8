//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jevprobe/probe/internal/stats"
)

// timeRequests makes a load on a server that answers after a delay.
func (b *bench) timeRequests(t *tool, l load, delay time.Duration) (visits []visit, u usage) {
	visits = b.watch(delay, func(url string) {
		l.url = url
		if t == probeOnTerminal {
			u = b.runOnTerminal(b.line(t, l))
		} else {
			u = b.run(b.toolCore, b.line(t, l))
		}
	})
	return visits, u
}

// offsets is how long after its place in a constant schedule each visit came, in µs.
func offsets(visits []visit, start time.Time, l load) []float64 {
	late := make([]float64, len(visits))
	for i, v := range visits {
		late[i] = micros(v.came.Sub(l.due(start, i)))
	}
	return late
}

// lateQuantiles gives p50 and p99. No peer tells when its schedule starts, so the most punctual request
// counts as on time.
// A tool that left requests out has none, since the others cannot be matched with their places.
func lateQuantiles(visits []visit, l load) []float64 {
	if len(visits) < l.requests()*998/1000 {
		return []float64{math.NaN(), math.NaN()}
	}
	late := offsets(visits, visits[0].came, l)
	return []float64{quantile(late, 0.5) - slices.Min(late), quantile(late, 0.99) - slices.Min(late)}
}

func (b *bench) lateness() {
	tools := append(b.withRelease(b.tools...), probeWith("probe `--trace`", "--trace results/trace"), probeOnTerminal)
	at := func(rate int, goals ...goal) {
		l := load{rate: rate, duration: b.duration}
		senders := rows(tools, l, func(t *tool) []float64 {
			visits, u := b.timeRequests(t, l, 0)
			return append(lateQuantiles(visits, l), 100*u.cpu.Seconds()/u.wall.Seconds())
		})
		floor := row{"a thread that only wakes", func() []float64 {
			return append(lateQuantiles(b.wakeUps(l), l), math.NaN())
		}}
		b.print(table{
			title: fmt.Sprintf("Lateness at %d a second", rate), columns: []string{"p50 µs", "p99 µs", "% of a core"},
			ratios: 2, rows: append(senders, floor), goals: goals,
		})
	}
	at(500)
	at(5000, goal{what: "p99 lateness at 5,000 a second, µs", column: 1, against: released.name, must: 1},
		goal{what: "% of a core at 5,000 a second", column: 2, against: vegeta.name, aim: 1})
}

// burstSpread has run make a burst, and gives the time from the first arrival to the last, in ms. It is NaN unless
// all n were in flight at once. The server's delay outlasts the burst, so each request needs a connection of its own.
func (b *bench) burstSpread(t *tool, n int, run func(line string)) float64 {
	duration := time.Second * time.Duration(1+n/5000)
	visits := b.watch(duration+200*time.Millisecond, func(url string) {
		run(b.line(t, load{url: url, burst: n, duration: duration}))
	})
	if len(visits) < n || visits[n-1].came.After(visits[0].left) {
		return math.NaN()
	}
	return stats.Millis(visits[n-1].came.Sub(visits[0].came))
}

func (b *bench) burst() {
	tools := append(slices.Clone(b.tools), probeWith("probe `--preconnect`", "--preconnect"))
	run := func(line string) { b.run(b.toolCore, line) }
	b.print(table{
		title: "From the first request of a burst to the last", columns: []string{"50 calls, ms", "1000 calls, ms"},
		ratios: 2,
		rows: rows(tools, load{}, func(t *tool) []float64 {
			return []float64{b.burstSpread(t, 50, run), b.burstSpread(t, 1000, run)}
		}),
	})
}

func (b *bench) accuracy() {
	l := load{rate: 1000, duration: b.duration}
	medianArrival := func(window string) float64 {
		start := time.Now().Add(500 * time.Millisecond)
		flags := "--batch-window " + window + " --start-at " + start.Format(time.RFC3339Nano)
		visits, _ := b.timeRequests(probeWith("", flags), l, 0)
		return quantile(offsets(visits, start, l), 0.5)
	}
	b.print(table{title: "Accuracy at 1000 a second", columns: []string{"µs"}, rows: []row{
		{"reported p50 less the server's own, at a delay of 20 ms", func() []float64 {
			visits, u := b.timeRequests(probeWith("", "--json"), l, 20*time.Millisecond)
			var held []float64
			for _, v := range visits {
				held = append(held, micros(v.left.Sub(v.came)))
			}
			return []float64{1000*u.summary().Calls.Latency.P50 - quantile(held, 0.5)}
		}},
		{"median arrival after the instant given by `--start-at` and `--rate`", func() []float64 {
			return []float64{medianArrival("0")}
		}},
		{"what a batch window of 1 ms adds to that", func() []float64 {
			return []float64{medianArrival("1ms") - medianArrival("0")}
		}},
	}})
}
