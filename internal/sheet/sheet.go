// Package sheet reads CSV and TSV files as people save them: it finds the separator and the header, and gives the rows.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
)

// A Row is a row's cells, without the space around them.
type Row struct {
	Cells    []string
	Filled   int // cells that are not empty
	Line     int
	AfterGap bool // an empty row precedes it

	misquoted bool // a quote is out of place
}

// width counts the filled cells, and the first: a data frame leaves its column of row numbers unnamed.
func (row Row) width() int {
	if row.Cells[0] == "" {
		return row.Filled + 1
	}
	return row.Filled
}

// Cell is empty for a column that the row stops short of.
func (row Row) Cell(column int) string {
	if column >= len(row.Cells) {
		return ""
	}
	return row.Cells[column]
}

func newCSVReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord = separator, -1
	r.TrimLeadingSpace = separator != '\t' // a tab is a space, and would take empty cells with it
	return r
}

// rows yields the rows from the top of the file, less the empty ones.
func (t *Table) rows(yield func(Row) bool) {
	r := newCSVReader(t.text, t.Separator)
	for end, afterEmpty := 0, false; ; {
		from := r.InputOffset()
		cells, err := r.Read()
		source := t.text[from:r.InputOffset()]
		// A quote inside a cell, as in 5" screen, is text. Only that row is read
		// leniently, since a lenient reader lets an unclosed quote swallow the file.
		if errors.Is(err, csv.ErrBareQuote) {
			cells, err = readLeniently(source, t.Separator)
		}
		blankLines := len(source) - len(bytes.TrimLeft(source, "\n"))
		row := Row{Cells: cells, Line: end + blankLines + 1, AfterGap: blankLines > 0 || afterEmpty, misquoted: err != nil}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
			row.Filled += min(len(cells[i]), 1)
		}
		end, afterEmpty = end+bytes.Count(source, []byte{'\n'}), row.Filled == 0 && err == nil
		if errors.Is(err, io.EOF) || !afterEmpty && !yield(row) {
			return
		}
	}
}

func readLeniently(source []byte, separator rune) ([]string, error) {
	r := newCSVReader(append(slices.Clip(source), '\n'), separator)
	r.LazyQuotes = true
	cells, err := r.Read()
	if err == nil && strings.HasSuffix(cells[len(cells)-1], "\n") {
		err = csv.ErrQuote // a quoted cell ran to the end
	}
	return cells, err
}
