//go:build linux

package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/internal/stats"
)

// A table is measured in rounds, in each of which every row has a turn.
type table struct {
	title   string
	columns []string
	// ratios is how many of the columns, from the first, are also given as multiples of the first row.
	ratios int
	rounds int // if not the usual number
	rows   []row
	goals  []goal // for the first row
}

// A row measures a figure for each column. NaN is none.
type row struct {
	name    string
	measure func() []float64
}

// A cell has a figure for each round.
type cell struct {
	row    string
	column int
}

// print measures a table, and keeps its goals' verdicts for the end.
func (b *bench) print(t table) {
	if b.onlyTargets {
		if len(t.goals) == 0 {
			return
		}
		t.rows = append(t.rows[:1], slices.DeleteFunc(t.rows[1:], func(r row) bool {
			return !slices.ContainsFunc(t.goals, func(g goal) bool { return g.against == r.name })
		})...)
	}
	figures, ours := b.sample(t), t.rows[0].name
	lines := [][]string{t.cells("", func(column int) (string, string) { return t.columns[column], "over the first" })}
	for _, r := range t.rows {
		lines = append(lines, t.cells(r.name, func(column int) (string, string) {
			theirs := figures[cell{r.name, column}]
			return spread(theirs), spread(ratiosOf(theirs, figures[cell{ours, column}]))
		}))
	}
	b.markdown(t.title, lines)
	for _, g := range t.goals {
		b.targets = append(b.targets, g.judge(figures[cell{ours, g.column}], figures[cell{g.against, g.column}]))
	}
}

func (b *bench) sample(t table) map[cell][]float64 {
	figures := map[cell][]float64{}
	for round := range cmp.Or(t.rounds, b.rounds) {
		for turn := range t.rows {
			r := t.rows[(round+turn)%len(t.rows)] // no row always goes first
			for column, figure := range r.measure() {
				figures[cell{r.name, column}] = append(figures[cell{r.name, column}], figure)
			}
		}
	}
	return figures
}

func (t table) cells(name string, texts func(column int) (figure, ratio string)) []string {
	cells := []string{name}
	for column := range t.columns {
		figure, ratio := texts(column)
		cells = append(cells, figure)
		if column < t.ratios {
			cells = append(cells, ratio)
		}
	}
	return cells
}

// markdown prints a table whose first line is its head.
func (b *bench) markdown(title string, lines [][]string) {
	fmt.Fprintf(b.out, "### %s\n\n", title)
	for _, cells := range slices.Insert(lines, 1, slices.Repeat([]string{"---"}, len(lines[0]))) {
		fmt.Fprintln(b.out, "|", strings.Join(cells, " | "), "|")
	}
	fmt.Fprintln(b.out)
}

// ratiosOf divides within each round. It gives none without a divisor.
func ratiosOf(figures, by []float64) []float64 {
	return floats.DivTo(make([]float64, len(by)), figures[:len(by)], by)
}

func known(figures []float64) []float64 { return slices.DeleteFunc(slices.Clone(figures), math.IsNaN) }

// spread is the median and the range of the figures that are known.
func spread(all []float64) string {
	figures := known(all)
	if len(figures) == 0 {
		return "none"
	}
	text := digits(quantile(figures, 0.5))
	low, high := digits(slices.Min(figures)), digits(slices.Max(figures))
	if low != high {
		text += " (" + low + " to " + high + ")"
	}
	if len(figures) < len(all) {
		text += fmt.Sprintf(" in %d of %d rounds", len(figures), len(all))
	}
	return text
}

// digits writes three significant ones.
func digits(x float64) string { return strconv.FormatFloat(stats.Significant(x, 3), 'f', -1, 64) }

// quantile is by nearest rank.
func quantile(values []float64, q float64) float64 {
	return stat.Quantile(q, stat.Empirical, slices.Sorted(slices.Values(values)), nil)
}

func micros(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
