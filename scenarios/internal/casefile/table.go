package casefile

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/sheet"
)

// readTable turns the rows of a CSV or TSV file into cases.
func (l *loader) readTable(text []byte) error {
	if err := l.checkLines(text); err != nil {
		return err
	}
	t := &table{Table: sheet.Find(l.Cases, text, l.countKnown)}
	if err := l.checkHeader(t); err != nil {
		return err
	}
	if t.Above > 0 {
		l.notef("the header is on line %d; what is above it is skipped", t.Line)
	}
	l.table, t.objects = t, document.NewTable(l.Cases, t.Cells)
	var last sheet.Row
	for s := t.Rows(); ; {
		row, err := s.Next()
		switch {
		case errors.Is(err, io.EOF):
			return l.checkTotals(last)
		case row.Line < t.Line && t.Known > 0:
		case err != nil:
			return l.errorf(row.Line, "a cell that starts with a quote must end with one; %s", quoteAdvice)
		case row.Line > t.Line:
			if err := l.addRow(row); err != nil {
				return cmp.Or(l.checkTotals(row), err)
			}
			last = row
		}
	}
}

const quoteAdvice = "if the quote is part of the text, put the cell in quotes and double each one inside it"

// checkTotals refuses a last row that may sum up the table, unless the user has said what a case is.
func (l *loader) checkTotals(row sheet.Row) error {
	if len(row.Cells) < 2 || !isOneOf(strings.TrimSuffix(row.Cells[0], ":"), "total", "totals", "grand total") {
		return nil
	}
	if len(l.State) > 0 {
		l.notef("line %d starts with %q, and is taken for a case", row.Line, row.Cells[0])
		return nil
	}
	return l.errorf(row.Line, "this row starts with %q; if it holds totals, remove it, and if it is a case, say with %s "+
		"what to send", row.Cells[0], setting.State)
}

func (l *loader) addRow(row sheet.Row) error {
	t := l.table
	for i, text := range row.Cells {
		// The first column may be the unnamed row numbers of a data frame.
		if i > 0 && text != "" && t.Cell(i) == "" {
			return l.errorf(row.Line, "column %d has the value %.40q but no name in the header; "+
				"name it, or put text that has a %q in quotes", i+1, text, t.Separator)
		}
		if t.swallows(row, i) {
			return l.errorf(row.Line, "the quote that starts %.40q ends in a later cell, and would join them; %s",
				text, quoteAdvice)
		}
	}
	switch {
	case len(row.Cells) < t.needed:
		return l.errorf(row.Line, "the row has %s, and ends before the column %.60q; complete it or remove it",
			plural(len(row.Cells), "cell"), t.Cells[t.needed-1])
	case t.Filled > 1 && slices.Equal(row.Cells, t.Cells):
		return l.errorf(row.Line, "this row repeats the header; remove it")
	}
	if t.Cells[0] == "" && row.Cells[0] != "" {
		remember(&l.leftOut, "the first column, which has no name")
	}
	return l.add(t.objects.Row(row.Line, row.Cells))
}

// swallows reports whether a quoted cell holds what looks like other cells. Text seldom has a tab inside a
// line, but it has commas, so among those it takes a line that starts with the next id.
func (t *table) swallows(row sheet.Row, column int) bool {
	cell := row.Cells[column]
	if !strings.Contains(cell, "\n") {
		return len(row.Cells) < len(t.Cells) && t.Separator == '\t' && strings.Contains(cell, "\t")
	}
	for i, line := range strings.Split(cell, "\n") {
		start, _, cut := strings.Cut(strings.TrimSpace(line), string(t.Separator))
		isFull := strings.Count(line, string(t.Separator)) >= column
		isNext := i > 0 && isFull && follows(start, row.Cells[0])
		if cut && (t.Separator == '\t' || isNext) {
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
