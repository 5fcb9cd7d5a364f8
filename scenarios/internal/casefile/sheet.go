package casefile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"slices"
	"strings"
)

// A sheet reads the rows of a CSV or TSV file, skipping the empty ones.
type sheet struct {
	text []byte
	csv  *csv.Reader
	end  int // the line on which the last row ended
}

// A sheetRow is a row's cells, without the space around them.
type sheetRow struct {
	cells    []string
	filled   int // cells that are not empty
	line     int
	afterGap bool // an empty row precedes it
}

// width counts the filled cells, and the first: a data frame leaves its column of row numbers unnamed.
func (row sheetRow) width() int {
	if row.cells[0] == "" {
		return row.filled + 1
	}
	return row.filled
}

func (row sheetRow) cell(column int) string {
	if column >= len(row.cells) {
		return ""
	}
	return row.cells[column]
}

func newSheet(text []byte, separator rune) *sheet {
	return &sheet{text: text, csv: newCSVReader(text, separator)}
}

func newCSVReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord = separator, -1
	r.TrimLeadingSpace = separator != '\t' // a tab is a space, and would take empty cells with it
	return r
}

// next returns io.EOF after the last row. Any other error is a quote out of place in the row that it returns.
func (s *sheet) next() (sheetRow, error) {
	var row sheetRow
	for row.filled == 0 {
		from := s.csv.InputOffset()
		cells, err := s.csv.Read()
		source := s.text[from:s.csv.InputOffset()]
		blankLines := len(source) - len(bytes.TrimLeft(source, "\n"))
		row = sheetRow{line: s.end + blankLines + 1, afterGap: blankLines > 0 || row.line > 0}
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
				row.filled++
			}
		}
		row.cells = cells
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
