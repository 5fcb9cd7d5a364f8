package cases

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/jev"
)

// A table turns the rows of a CSV or TSV file into cases.
type table struct {
	*loader
	*columns
	decimalComma bool   // the file is separated by semicolons, as it is where 1,5 is a number
	buf          []byte // the state being built
}

// sentence matches a statement of three words or more. A question may well head a survey's column.
var sentence = regexp.MustCompile(`\S \S+ \S+[.!]$`)

func (l *loader) readTable(text []byte) error {
	if err := l.checkLines(text); err != nil {
		return err
	}
	separators := ",\t;|"
	if match := separatorLine.FindSubmatch(text); match != nil {
		separators, text = string(match[1]), text[len(match[0])-1:]
	} else if strings.EqualFold(filepath.Ext(l.Cases), ".tsv") {
		separators = "\t,;|"
	}
	layout := findLayout(text, separators, l.isKnown)
	if layout.unsure {
		return l.errorf(layout.header.line, `cannot tell whether this row or one above it is the header; name a column "id" or "state", or put text that has a %q in quotes`, layout.separator)
	}
	if i := slices.IndexFunc(layout.header.cells, sentence.MatchString); i >= 0 && layout.known == 0 && !layout.heads {
		return l.errorf(layout.header.line, `%.60q is more like a case than a column's name; the file needs a header row with a column "id" or "state"`, layout.header.cells[i])
	}
	l.header = layout.header.line
	if layout.above > 0 {
		l.notef("the header is on line %d; what is above it is skipped", layout.header.line)
	}
	t := table{loader: l, decimalComma: layout.separator == ';'}
	var last sheetRow
	for s := newSheet(text, layout.separator); ; {
		row, err := s.next()
		switch {
		case errors.Is(err, io.EOF):
			return t.checkTotals(last)
		case row.line < layout.header.line && layout.known > 0:
			continue
		case err != nil:
			return l.errorf(row.line, `a cell that starts with a quote must end with one, and have each quote inside it doubled`)
		case row.line == layout.header.line:
			t.columns, err = l.readHeader(row)
		case t.columns != nil:
			if err = t.addRow(row); err != nil {
				err = cmp.Or(t.checkTotals(row), err)
			}
			last = row
		}
		if err != nil {
			return err
		}
	}
}

// checkTotals refuses a row that sums up the table.
func (t *table) checkTotals(row sheetRow) error {
	if len(row.cells) > 1 && isOneOf(strings.TrimSuffix(row.cells[0], ":"), "total", "totals", "grand total") {
		return t.errorf(row.line, "this row holds totals, not a case; remove it")
	}
	return nil
}

func (t *table) addRow(cells sheetRow) (err error) {
	if err := t.checkWidth(cells); err != nil {
		return err
	}
	r := row{line: cells.line, id: cells.cell(t.id), at: cells.cell(t.at), stateFile: cells.cell(t.stateFile)}
	if t.unclear(r.at) {
		return t.errorf(r.line, "at_ms is %q, which is thousands in some countries and a fraction in others; write it without grouping", r.at)
	}
	r.at = t.number(r.at)
	switch filled := t.hasState(cells); {
	case filled && r.stateFile != "":
		return t.errorf(r.line, "the row has both a state_file and a state in other columns")
	case !filled && r.stateFile == "":
		return t.errorf(r.line, "the row has no state")
	case filled:
		if r.state, err = t.stateOf(cells); err != nil {
			return t.errorf(r.line, "%w", err)
		}
	}
	if t.questionType != absent {
		q, err := t.questionOf(cells)
		if err != nil {
			return t.errorf(r.line, "%w", err)
		}
		r.own = []*question{q}
	}
	r.labels = make([]cell, len(t.labels))
	for i, column := range t.labels {
		r.labels[i] = cell{cells.cell(column), r.line}
	}
	for _, column := range t.state {
		t.weigh(&r, t.names[column.number], func(*question) string { return cells.cell(column.number) })
	}
	return t.add(&r)
}

// checkWidth lets a row stop short of its labels, and lets the first column be the unnamed row numbers of a data frame.
func (t *table) checkWidth(row sheetRow) error {
	for i, text := range row.cells {
		if i > 0 && text != "" && (i >= len(t.names) || t.names[i] == "") {
			return t.errorf(row.line, "column %d has the value %.40q but no name in the header; text that holds the separator needs quotes", i+1, text)
		}
	}
	if n := len(t.state); n > 0 && t.state[n-1].number >= len(row.cells) {
		return t.errorf(row.line, "the row has %s, and ends before the column %.60q", plural(len(row.cells), "cell"), t.names[t.state[n-1].number])
	}
	return nil
}

// questionOf reads a row's own question. Its options are JSON, or names with | between them.
func (t *table) questionOf(row sheetRow) (*question, error) {
	text := fmt.Appendf(nil, `{"type":%s,"question":%s`, jev.TextState(row.cell(t.questionType)).JSON, jev.TextState(row.cell(t.instructions)).JSON)
	for _, column := range t.criteria {
		criteria := row.cell(column)
		if criteria == "" {
			continue
		}
		if !isNested(criteria) {
			names := strings.Split(criteria, "|")
			kind, _ := jev.ParseType(row.cell(t.questionType)) // a bad one is refused below
			if len(names) == 1 && kind != jev.Boolean && strings.ContainsAny(criteria, ",;/\n") {
				return nil, fmt.Errorf(`%.60q would be one option; put | between options, or write them as JSON: ["a", "b"]`, criteria)
			}
			for i, name := range names {
				names[i] = jev.TextState(strings.TrimSpace(name)).JSON
			}
			criteria = "[" + strings.Join(names, ",") + "]"
		}
		text = append(append(text, `,"criteria":`...), criteria...)
		break
	}
	n, err := document.Parse("", append(text, '}'))
	if err == nil {
		text, err = questionJSON(n)
	}
	if err != nil {
		return nil, errors.Unwrap(err) // the cause, without a place in the text made here
	}
	return t.own.parse(row.cell(t.questionID), text)
}
