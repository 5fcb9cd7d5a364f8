package cases

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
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
	if column == absent || column >= len(row.cells) {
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
			lenient := newCSVReader(source, s.csv.Comma)
			lenient.LazyQuotes = true
			cells, err = lenient.Read()
		}
		if err != nil {
			return row, err
		}
		for i := range cells {
			if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
				row.filled++
			}
		}
		row.cells = cells
	}
	return row, nil
}

// A layout is one way to read the top of a table.
type layout struct {
	separator rune
	header    sheetRow
	above     int  // rows above the header
	known     int  // names in the header that have a meaning
	regular   int  // rows that are as wide as the header, if it has several columns
	unsure    bool // nothing tells the header from a title
}

// How far into a table its header and separator are looked for.
const (
	sampleRows  = 50
	sampleLines = 10_000
)

// separatorLine is how a file tells Excel its separator.
var separatorLine = regexp.MustCompile(`^"?(?i:sep)=([,;|\t])"?\n`)

// findLayout picks the separator under which the header has the most known
// names, and then the one that gives the most regular rows.
func findLayout(text []byte, separators string, known func(name string) bool) layout {
	var best layout
	for _, separator := range separators {
		next := tryLayout(text, separator, known)
		if best.separator == 0 || slices.Compare(next.merit(), best.merit()) > 0 {
			best = next
		}
	}
	return best
}

func (l layout) merit() []int { return []int{l.known, l.regular, l.header.filled} }

func tryLayout(text []byte, separator rune, known func(string) bool) layout {
	l := layout{separator: separator}
	var rows []sheetRow
	for s := newSheet(text, separator); len(rows) < sampleRows && s.end < sampleLines; {
		row, err := s.next()
		if errors.Is(err, io.EOF) {
			break
		}
		// The caller meets a misquoted row again, and refuses it unless it is a title.
		if err == nil {
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return l
	}
	l.findHeader(rows, known)
	l.header = rows[l.above]
	for _, row := range rows[l.above:] {
		if len(row.cells) > 1 && len(row.cells) == len(l.header.cells) {
			l.regular++
		}
	}
	return l
}

func (l *layout) findHeader(rows []sheetRow, known func(string) bool) {
	var widest int
	for i, row := range rows {
		names := map[string]bool{}
		for _, name := range row.cells {
			if name != "" && known(name) {
				names[name] = true
			}
		}
		// One known word may be a value, unless all that is above it looks like a title.
		if len(names) > l.known && (len(names) > 1 || row.width() > widest || row.afterGap && l.known == 0) {
			l.above, l.known = i, len(names)
		}
		widest = max(widest, row.width())
	}
	if l.known == 0 {
		l.above = slices.IndexFunc(rows, func(row sheetRow) bool { return 2*row.width() > widest })
		l.unsure = l.above > 0 && !rows[l.above].afterGap
	}
}
