package casefile

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/sheet"
	"github.com/jevprobe/probe/internal/textfile"
)

// readTable turns the rows of a CSV or TSV file into cases.
func (l *loader) readTable(text []byte) {
	l.checkLines(text)
	if l.err != nil {
		return
	}
	t := &table{Table: sheet.Find(l.Cases, text, l.countKnown)}
	l.checkHeader(t)
	if t.Above > 0 {
		l.notef("the header is on line %d; what is above it is skipped", t.Line)
	}
	l.table, t.objects = t, document.NewTable(l.Cases, t.Cells)
	from := t.Line
	if t.Known == 0 {
		from = 0 // a misquoted row above may be no title
	}
	var last sheet.Row
	err := t.Each(from, func(row sheet.Row) error {
		if row.Line > t.Line && l.err == nil {
			last = row
			l.addRow(row)
		}
		return l.err
	})
	if err == nil || l.err != nil { // a row of totals explains its other faults
		l.err = cmp.Or(l.checkTotals(last), l.err)
	}
	l.fail(err)
}

// checkTotals refuses a last row that may sum up the table, unless the user has said what a case is.
func (l *loader) checkTotals(row sheet.Row) error {
	if len(row.Cells) < 2 || !isOneOf(strings.TrimSuffix(row.Cells[0], ":"), "total", "totals", "grand total") {
		return nil
	}
	if len(l.State) > 0 {
		l.notef("line %d starts with %q, and is taken for a case", row.Line, row.Cells[0])
		return nil
	}
	return textfile.Errorf(l.Cases, row.Line, "this row starts with %q; if it holds totals, remove it, "+
		"and if it is a case, say with %s what to send", row.Cells[0], setting.State)
}

func (l *loader) addRow(row sheet.Row) {
	t := l.table
	for i, text := range row.Cells {
		// The first column may be the unnamed row numbers of a data frame.
		if i > 0 && text != "" && t.Cell(i) == "" {
			l.failf(row.Line, "column %d has the value %.40q but no name in the header; "+
				"name it, or put text that has a %q in quotes", i+1, text, t.Separator)
		}
		if t.swallows(row, i) {
			l.failf(row.Line, "the quote that starts %.40q ends in a later cell, and would join them; %s",
				text, sheet.QuoteAdvice)
		}
	}
	switch {
	case len(row.Cells) < t.needed:
		l.failf(row.Line, "the row has %s, and ends before the column %.60q; complete it or remove it",
			present.Counted(len(row.Cells), "cell"), t.Cells[t.needed-1])
	case t.Filled > 1 && slices.Equal(row.Cells, t.Cells):
		l.failf(row.Line, "this row repeats the header; remove it")
	}
	if t.Cells[0] == "" && row.Cells[0] != "" {
		remember(&l.leftOut, "the first column, which has no name")
	}
	l.add(t.objects.Row(row.Line, row.Cells))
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

var (
	// plainNumber leaves out 007 and 12E345, which are codes.
	plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+([eE][+-]?\d\d?)?|[eE][+-]\d\d?)?$`)
	thousands   = regexp.MustCompile(`^-?[1-9]\d{0,2}([.,]\d{3})+$`)
)

// number gives a decimal comma a point. Where commas are decimal, 1.500 and 1,500 are unclear, and no numbers.
func (t *table) number(text string) (number string, unclear bool) {
	if t == nil || t.Separator != ';' {
		return text, false
	}
	return strings.Replace(text, ",", ".", 1), thousands.MatchString(text)
}

// appendValue appends a field's value: a cell as the JSON that it spells, or else as text. t is nil for other files.
func (t *table) appendValue(dst []byte, m *document.Node) []byte {
	if t == nil || m.Is(document.Null) {
		return m.AppendJSON(dst)
	}
	text, _ := m.Text()
	if strings.EqualFold(text, "true") || strings.EqualFold(text, "false") {
		return append(dst, strings.ToLower(text)...)
	}
	if text[0] <= '9' {
		number, unclear := t.number(text)
		if !unclear && plainNumber.MatchString(number) {
			return append(dst, number...)
		}
	}
	return m.Unquote().AppendJSON(dst)
}
