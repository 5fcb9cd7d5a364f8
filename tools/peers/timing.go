//go:build linux

package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	json "github.com/goccy/go-json"
)

var probeOnTerminal = probeWith("probe with its progress bar and `--metrics`", "")

// timeRequests makes a load on a timedServer, which answers after a delay.
func (b *bench) timeRequests(t *tool, l load, delay time.Duration) (visits []visit, u usage, err error) {
	visits, err = b.watch(delay, func(url string) (err error) {
		l.url = url
		if t == probeOnTerminal {
			u, err = b.runOnTerminal(b.line(t, l))
		} else {
			u, err = b.run(b.toolCore, b.line(t, l))
		}
		return err
	})
	return visits, u, err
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
func lateQuantiles(visits []visit, l load) (p50, p99 float64) {
	if len(visits) < l.requests()*998/1000 {
		return math.NaN(), math.NaN()
	}
	late := offsets(visits, visits[0].came, l)
	return quantile(late, 0.5) - slices.Min(late), quantile(late, 0.99) - slices.Min(late)
}

func (b *bench) lateness() error {
	for _, rate := range []int{500, 5000} {
		l := load{rate: rate, duration: b.duration}
		senders := rows(append(slices.Clone(b.tools), probeWith("probe `--trace`", "--trace results/trace"),
			probeOnTerminal), l, func(t *tool) ([]float64, error) {
			visits, u, err := b.timeRequests(t, l, 0)
			p50, p99 := lateQuantiles(visits, l)
			return []float64{p50, p99, 100 * u.cpu.Seconds() / u.wall.Seconds()}, err
		})
		floor := row{"a thread that only wakes", func() ([]float64, error) {
			visits, err := b.wakeUps(l)
			p50, p99 := lateQuantiles(visits, l)
			return []float64{p50, p99, math.NaN()}, err
		}}
		if err := b.print(table{
			title: fmt.Sprintf("Lateness at %d a second", rate), columns: []string{"p50 µs", "p99 µs",
				"% of a core"}, ratios: 2,
			rows: append(senders, floor),
		}); err != nil {
			return err
		}
	}
	return nil
}

// burstOf is a burst, and a delay that outlasts it, so that each request needs a connection of its own.
func burstOf(n int) (load, time.Duration) {
	duration := time.Second * time.Duration(1+n/5000)
	return load{burst: n, duration: duration}, duration + 200*time.Millisecond
}

// burstSpread is the time from the first arrival to the last, in ms. It is NaN unless all n were in flight at once.
func burstSpread(visits []visit, n int) float64 {
	if len(visits) < n || visits[n-1].came.After(visits[0].left) {
		return math.NaN()
	}
	return millis(visits[n-1].came.Sub(visits[0].came))
}

func (b *bench) burst() error {
	return b.print(table{
		title: "From the first request of a burst to the last", columns: []string{"50 calls, ms", "1000 calls, ms"},
		ratios: 2,
		rows: rows(append(slices.Clone(b.tools), probeWith("probe `--preconnect`", "--preconnect")), load{},
			func(t *tool) (spreads []float64, _ error) {
				for _, n := range []int{50, 1000} {
					l, delay := burstOf(n)
					visits, _, err := b.timeRequests(t, l, delay)
					if err != nil {
						return nil, err
					}
					spreads = append(spreads, burstSpread(visits, n))
				}
				return spreads, nil
			}),
	})
}

func (b *bench) accuracy() error {
	l := load{rate: 1000, duration: b.duration}
	return b.print(table{title: "Accuracy at 1000 a second", columns: []string{"µs"}, rows: []row{
		{"reported p50 less the server's own, at a delay of 20 ms", func() ([]float64, error) {
			visits, u, err := b.timeRequests(probeWith("", "--json"), l, 20*time.Millisecond)
			if err != nil {
				return nil, err
			}
			var held []float64
			for _, v := range visits {
				held = append(held, micros(v.left.Sub(v.came)))
			}
			var summary struct {
				Calls struct {
					Latency struct{ P50 float64 } `json:"latency_ms"`
				}
			}
			err = json.Unmarshal(u.stdout, &summary)
			return []float64{1000*summary.Calls.Latency.P50 - quantile(held, 0.5)}, err
		}},
		{"median arrival after the instant given by `--start-at` and `--rate`", func() ([]float64, error) {
			late, err := b.medianArrival(l, "0")
			return []float64{late}, err
		}},
		{"what a batch window of 1 ms adds to that", func() ([]float64, error) {
			without, err1 := b.medianArrival(l, "0")
			with, err2 := b.medianArrival(l, "1ms")
			return []float64{with - without}, errors.Join(err1, err2)
		}},
	}})
}

func (b *bench) medianArrival(l load, window string) (float64, error) {
	start := time.Now().Add(500 * time.Millisecond)
	visits, _, err := b.timeRequests(probeWith("",
		"--batch-window "+window+" --start-at "+start.Format(time.RFC3339Nano)), l, 0)
	if err != nil {
		return 0, err
	}
	return quantile(offsets(visits, start, l), 0.5), nil
}
