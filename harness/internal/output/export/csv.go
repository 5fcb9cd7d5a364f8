package export

import (
	"bufio"
	"encoding/csv"
	"regexp"
	"strconv"

	"github.com/jevprobe/probe/internal/present"
)

// A cell is a column's name, and what one row has there.
type cell struct{ column, text string }

// newTable writes the columns' names of any row, and returns what writes a row's cells.
func newTable(w *bufio.Writer, sample []cell) (add func([]cell)) {
	out, line := csv.NewWriter(w), make([]string, len(sample)) // w is its buffer
	for i, c := range sample {
		line[i] = c.column
	}
	_ = out.Write(line)
	return func(row []cell) {
		for i, c := range row {
			line[i] = c.text
		}
		_ = out.Write(line)
	}
}

// unless empties a cell that does not apply.
func unless(inapplicable bool, text string) string {
	if inapplicable {
		return ""
	}
	return text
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

func number(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
