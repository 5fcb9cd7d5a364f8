//go:build linux

package main

import (
	"errors"
	"fmt"
	"math"
)

const megabyte = 1e6

func (b *bench) memory() error {
	const few, many = 50, 10_000
	if err := b.print(table{
		title: "Memory with calls in flight", columns: []string{"KB for each of 10000", "MB with 50"}, ratios: 1,
		rows: rows(b.tools, load{}, func(t *tool) ([]float64, error) {
			small, err1 := b.peakInFlight(t, few)
			large, err2 := b.peakInFlight(t, many)
			return []float64{(large - small) / (many - few) / 1000, small / megabyte}, errors.Join(err1, err2)
		}),
	}); err != nil {
		return err
	}
	return b.withNginx(func(n *nginx) error {
		length := func(calls int) row {
			return row{fmt.Sprint(calls, " calls"), func() ([]float64, error) {
				run, err1 := b.peak(b.toolCore, fmt.Sprintf("./probe -c %d -n %d --target %s --out %s",
					connections, calls, endpoint("http://"+n.plain), b.results()))
				report, err2 := b.peak(b.toolCore, "./probe report results")
				simulation, err3 := b.peak(b.toolCore, fmt.Sprintf("./probe --simulate --rate 50 -n %d --out %s",
					calls, b.results()))
				return []float64{run / megabyte, report / megabyte, simulation / megabyte},
					errors.Join(err1, err2, err3)
			}}
		}
		return b.print(table{
			title: "Memory by the length of a run", columns: []string{"run, MB", "report, MB", "simulation, MB"},
			ratios: 3,
			rows:   []row{length(100_000), length(1_000_000)},
		})
	})
}

// peakInFlight is NaN if the tool did not get all n in flight at once.
func (b *bench) peakInFlight(t *tool, n int) (peak float64, err error) {
	l, delay := burstOf(n)
	visits, err := b.watch(delay, func(url string) (err error) {
		l.url = url
		peak, err = b.peak(b.toolCore, b.line(t, l))
		return err
	})
	if math.IsNaN(burstSpread(visits, n)) {
		return math.NaN(), err
	}
	return peak, err
}
