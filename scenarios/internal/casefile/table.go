package casefile

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/setting"
)

// readTable turns the rows of a CSV or TSV file into cases.
func (l *loader) readTable(text []byte) error {
	if err := l.checkLines(text); err != nil {
		return err
	}
	separators := ",\t;|"
	// A first line such as sep=; is how a file tells Excel its separator.
	first, _, _ := bytes.Cut(text, []byte{'\n'})
	stated, isStated := strings.CutPrefix(strings.ToLower(strings.Trim(string(first), `"`)), "sep=")
	if isStated && len(stated) == 1 && strings.Contains(separators, stated) {
		separators, text = stated, text[len(first):]
	} else if strings.EqualFold(filepath.Ext(l.Cases), ".tsv") {
		separators = "\t,;|"
	}
	t := l.findHeader(text, separators)
	if err := l.checkHeader(t); err != nil {
		return err
	}
	if t.above > 0 {
		l.notef("the header is on line %d; what is above it is skipped", t.line)
	}
	l.table, t.objects = t, document.NewTable(l.Cases, t.cells)
	var last sheetRow
	for s := newSheet(text, t.separator); ; {
		row, err := s.next()
		switch {
		case errors.Is(err, io.EOF):
			return l.checkTotals(last)
		case row.line < t.line && t.known > 0:
		case err != nil:
			return l.errorf(row.line, "a cell that starts with a quote must end with one; %s", quoteAdvice)
		case row.line > t.line:
			if err := l.addRow(row); err != nil {
				return cmp.Or(l.checkTotals(row), err)
			}
			last = row
		}
	}
}

const quoteAdvice = "if the quote is part of the text, put the cell in quotes and double each one inside it"

// checkTotals refuses a last row that may sum up the table, unless the user has said what a case is.
func (l *loader) checkTotals(row sheetRow) error {
	if len(row.cells) < 2 || !isOneOf(strings.TrimSuffix(row.cells[0], ":"), "total", "totals", "grand total") {
		return nil
	}
	if len(l.State) > 0 {
		l.notef("line %d starts with %q, and is taken for a case", row.line, row.cells[0])
		return nil
	}
	return l.errorf(row.line, "this row starts with %q; if it holds totals, remove it, and if it is a case, say with %s "+
		"what to send", row.cells[0], setting.State)
}

func (l *loader) addRow(row sheetRow) error {
	t := l.table
	for i, text := range row.cells {
		// The first column may be the unnamed row numbers of a data frame.
		if i > 0 && text != "" && t.cell(i) == "" {
			return l.errorf(row.line, "column %d has the value %.40q but no name in the header; "+
				"name it, or put text that has a %q in quotes", i+1, text, t.separator)
		}
		if t.swallows(row, i) {
			return l.errorf(row.line, "the quote that starts %.40q ends in a later cell, and would join them; %s",
				text, quoteAdvice)
		}
	}
	switch {
	case len(row.cells) < t.needed:
		return l.errorf(row.line, "the row has %s, and ends before the column %.60q; complete it or remove it",
			plural(len(row.cells), "cell"), t.cells[t.needed-1])
	case t.filled > 1 && slices.Equal(row.cells, t.cells):
		return l.errorf(row.line, "this row repeats the header; remove it")
	}
	if t.cells[0] == "" && row.cells[0] != "" {
		remember(&l.leftOut, "the first column, which has no name")
	}
	return l.add(t.objects.Row(row.line, row.cells))
}

// swallows reports whether a quoted cell holds what looks like other cells. Text seldom has a tab inside a
// line, but it has commas, so among those it takes a line that starts with the next id.
func (t *table) swallows(row sheetRow, column int) bool {
	cell := row.cells[column]
	if !strings.Contains(cell, "\n") {
		return len(row.cells) < len(t.cells) && t.separator == '\t' && strings.Contains(cell, "\t")
	}
	for i, line := range strings.Split(cell, "\n") {
		start, _, cut := strings.Cut(strings.TrimSpace(line), string(t.separator))
		isFull := strings.Count(line, string(t.separator)) >= column
		isNext := i > 0 && isFull && follows(start, row.cells[0])
		if cut && (t.separator == '\t' || isNext) {
			return true
		}
	}
	return false
}

// follows reports whether the id b comes just after a, as t02 does after t01.
func follows(b, a string) bool {
	number := func(id string) int {
		n, _ := strconv.Atoi(strings.TrimFunc(id, func(r rune) bool { return !unicode.IsDigit(r) }))
		return n
	}
	return areSerial(a, b) && number(b) == number(a)+1
}
