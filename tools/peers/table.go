//go:build linux

package main

import (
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
	rows   []row
}

// A row measures a figure for each column. NaN is none.
type row struct {
	name    string
	measure func() ([]float64, error)
}

func (b *bench) print(t table) error {
	samples, err := b.sample(t)
	if err == nil {
		_, err = fmt.Fprint(b.out, t.markdown(samples))
	}
	return err
}

// sample gives figures by row, column and round.
func (b *bench) sample(t table) ([][][]float64, error) {
	samples := make([][][]float64, len(t.rows))
	for i := range samples {
		samples[i] = make([][]float64, len(t.columns))
	}
	for round := range b.rounds {
		for turn := range t.rows {
			i := (round + turn) % len(t.rows) // no row always goes first
			figures, err := t.rows[i].measure()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", t.rows[i].name, err)
			}
			for column, figure := range figures {
				samples[i][column] = append(samples[i][column], figure)
			}
		}
	}
	return samples, nil
}

func (t table) markdown(samples [][][]float64) string {
	head := []string{""}
	for column, name := range t.columns {
		head = append(head, name)
		if column < t.ratios {
			head = append(head, "over the first")
		}
	}
	lines := []string{markdownHead(t.title, head)}
	for i, r := range t.rows {
		cells := []string{r.name}
		for column, figures := range samples[i] {
			cells = append(cells, spread(figures))
			if column < t.ratios {
				cells = append(cells, spread(ratiosOf(figures, samples[0][column])))
			}
		}
		lines = append(lines, markdownLine(cells))
	}
	return strings.Join(lines, "") + "\n"
}

func markdownHead(title string, columns []string) string {
	return "### " + title + "\n\n" + markdownLine(columns) + markdownLine(slices.Repeat([]string{"---"}, len(columns)))
}

func markdownLine(cells []string) string { return "| " + strings.Join(cells, " | ") + " |\n" }

// ratiosOf divides within each round.
func ratiosOf(figures, by []float64) []float64 {
	return floats.DivTo(make([]float64, len(figures)), figures, by)
}

// spread is the median and the range of the figures that are known.
func spread(figures []float64) string {
	known := slices.DeleteFunc(slices.Clone(figures), math.IsNaN)
	if len(known) == 0 {
		return "none"
	}
	text := digits(quantile(known, 0.5))
	low, high := digits(slices.Min(known)), digits(slices.Max(known))
	if low != high {
		text += " (" + low + " to " + high + ")"
	}
	if len(known) < len(figures) {
		text += fmt.Sprintf(" in %d of %d rounds", len(known), len(figures))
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
func millis(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
