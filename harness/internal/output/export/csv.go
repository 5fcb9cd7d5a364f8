package export

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"strconv"
	"time"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
)

// A column has a name, and a cell for each row.
type column[Row any] struct {
	name string
	cell func(Row) string
}

type table[Row any] struct {
	csv     *csv.Writer
	columns []column[Row]
	cells   []string
}

func newTable[Row any](w *bufio.Writer, columns []column[Row]) *table[Row] {
	t := &table[Row]{csv: csv.NewWriter(w), columns: columns}
	for _, c := range columns {
		t.cells = append(t.cells, c.name)
	}
	_ = t.csv.Write(t.cells)
	return t
}

func (t *table[Row]) add(row Row) {
	for i, c := range t.columns {
		t.cells[i] = c.cell(row)
	}
	_ = t.csv.Write(t.cells)
}

func (t *table[Row]) finish() ([]string, error) {
	t.csv.Flush()
	return nil, nil
}

var (
	// formula matches where a spreadsheet would begin one: at the start of a cell,
	// or after a semicolon, at which it splits cells in many countries.
	formula     = regexp.MustCompile(`(^|;)([\s\p{Z}"]*[=+\-@＝＋－＠])`)
	plainNumber = regexp.MustCompile(`^[+-]?\d+(\.\d+)?$`)
)

// text makes a cell of the user's or a server's words that a spreadsheet shows and does not run.
func text(s string) string {
	s = present.Plain(s)
	if !formula.MatchString(s) || plainNumber.MatchString(s) {
		return s
	}
	return formula.ReplaceAllString(s, "$1'$2")
}

func whole[T int | int64](n T) string { return strconv.FormatInt(int64(n), 10) }

// nonZero is whole, with an empty cell for zero.
func nonZero[T int | int64](n T) string {
	if n == 0 {
		return ""
	}
	return whole(n)
}

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func milliseconds(d time.Duration) string { return number(stats.Millis(d)) }
