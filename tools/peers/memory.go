//go:build linux

package main

import (
	"fmt"
	"math"
)

func (b *bench) memory() {
	const few, many = 50, 10_000
	b.print(table{
		title: "Memory with calls in flight", columns: []string{"KB for each of 10000", "MB with 50"}, ratios: 1,
		rows: rows(b.tools, load{}, func(t *tool) []float64 {
			small, large := b.peakInFlight(t, few), b.peakInFlight(t, many)
			return []float64{1000 * (large - small) / (many - few), small}
		}),
	})
	b.withNginx(func(n nginx) {
		length := func(calls int) row {
			run := func(flags string) float64 {
				return b.peak(fmt.Sprintf("./probe -n %d --out %s %s", calls, b.results(), flags))
			}
			return row{fmt.Sprint(calls, " calls"), func() []float64 {
				live := run(fmt.Sprintf("-c %d --target %s", connections, endpoint("http://"+n.plain)))
				return []float64{live, b.peak("./probe report results"), run("--simulate --rate 50")}
			}}
		}
		b.print(table{
			title: "Memory by the length of a run", columns: []string{"run, MB", "report, MB", "simulation, MB"},
			ratios: 3, rows: []row{length(100_000), length(1_000_000)},
		})
	})
}

// peakInFlight is NaN if the tool did not get all n in flight at once.
func (b *bench) peakInFlight(t *tool, n int) (peak float64) {
	if math.IsNaN(b.burstSpread(t, n, func(line string) { peak = b.peak(line) })) {
		return math.NaN()
	}
	return peak
}
