package sheet

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/textfile"
)

// A Table is one way to read a CSV or TSV file.
type Table struct {
	Row       // the header
	Separator rune
	Above     int   // rows above the header
	Below     []Row // the first few
	Known     int   // names in the header that have a meaning

	regular int // rows that are as wide as the header, if it has several columns
	file    string
	text    []byte
}

// How far into a table its header and separator are looked for.
const (
	sampleRows  = 50
	sampleLines = 10_000
)

// Find picks the separator under which the header has the most known names, and then the one that gives the most
// regular rows. known counts the cells that would mean something in a header.
func Find(file string, text []byte, known func(cells []string) int) *Table {
	separators := ",\t;|"
	// A first line such as sep=; is how a file tells Excel its separator.
	first, _, _ := bytes.Cut(text, []byte{'\n'})
	stated, isStated := strings.CutPrefix(strings.ToLower(strings.Trim(string(first), `"`)), "sep=")
	if isStated && len(stated) == 1 && strings.Contains(separators, stated) {
		separators, text = stated, text[len(first):]
	} else if strings.EqualFold(filepath.Ext(file), ".tsv") {
		separators = "\t,;|"
	}
	var best *Table
	merit := func(t *Table) []int { return []int{t.Known, t.regular, t.Filled} }
	for _, separator := range separators {
		next := &Table{Separator: separator, file: file, text: text}
		next.findHeader(known)
		if best == nil || slices.Compare(merit(next), merit(best)) > 0 {
			best = next
		}
	}
	return best
}

// QuoteAdvice ends a message about a quote that is out of place.
const QuoteAdvice = "if the quote is part of the text, put the cell in quotes and double each one inside it"

// Each gives use the rows from a line on, until there is an error.
func (t *Table) Each(from int, use func(Row) error) error {
	for row := range t.rows {
		if row.Line < from {
			continue
		}
		if row.misquoted {
			return textfile.Errorf(t.file, row.Line, "a cell that starts with a quote must end with one; %s", QuoteAdvice)
		}
		if err := use(row); err != nil {
			return err
		}
	}
	return nil
}

func (t *Table) findHeader(countKnown func([]string) int) {
	var rows []Row
	var widest int
	for row := range t.rows {
		if len(rows) == sampleRows || rows != nil && row.Line > sampleLines {
			break
		}
		if row.misquoted {
			continue // Each meets it again, and refuses it unless it is a title
		}
		// One known word may be a value, unless all that is above it looks like a title.
		known := countKnown(row.Cells)
		standsOut := known > 1 || row.width() > widest || row.AfterGap && t.Known == 0
		if known > t.Known && standsOut {
			t.Above, t.Known = len(rows), known
		}
		rows, widest = append(rows, row), max(widest, row.width())
	}
	if rows == nil {
		return
	}
	if t.Known == 0 {
		t.Above = slices.IndexFunc(rows, func(row Row) bool { return 2*row.width() > widest })
	}
	t.Row, t.Below = rows[t.Above], rows[t.Above+1:]
	for _, row := range rows[t.Above:] {
		if len(row.Cells) > 1 && len(row.Cells) == len(t.Cells) {
			t.regular++
		}
	}
}
