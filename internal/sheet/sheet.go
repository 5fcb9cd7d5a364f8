// Package sheet reads CSV and TSV files as people save them: it finds the separator and the header, and gives the rows.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"slices"
	"strings"
)

// A Reader reads the rows of a CSV or TSV file, skipping the empty ones.
type Reader struct {
	text []byte
	csv  *csv.Reader
	end  int // the line on which the last row ended
}

// A Row is a row's cells, without the space around them.
type Row struct {
	Cells    []string
	Filled   int // cells that are not empty
	Line     int
	AfterGap bool // an empty row precedes it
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

func newReader(text []byte, separator rune) *Reader {
	return &Reader{text: text, csv: newCSVReader(text, separator)}
}

func newCSVReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord = separator, -1
	r.TrimLeadingSpace = separator != '\t' // a tab is a space, and would take empty cells with it
	return r
}

// Next returns io.EOF after the last row. Any other error is a quote out of place in the row that it returns.
func (s *Reader) Next() (Row, error) {
	var row Row
	for row.Filled == 0 {
		from := s.csv.InputOffset()
		cells, err := s.csv.Read()
		source := s.text[from:s.csv.InputOffset()]
		blankLines := len(source) - len(bytes.TrimLeft(source, "\n"))
		row = Row{Line: s.end + blankLines + 1, AfterGap: blankLines > 0 || row.Line > 0}
		s.end += bytes.Count(source, []byte{'\n'})
		// A quote inside a cell, as in 5" screen, is text. Only that row is read
		// leniently, since a lenient reader lets an unclosed quote swallow the file.
		if errors.Is(err, csv.ErrBareQuote) {
			cells, err = readLeniently(source, s.csv.Comma)
		}
		if err != nil {
			return row, err
		}
		for i := range cells {
			cells[i] = strings.TrimSpace(cells[i])
			if cells[i] != "" {
				row.Filled++
			}
		}
		row.Cells = cells
	}
	return row, nil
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
