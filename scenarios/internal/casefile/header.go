package casefile

import (
	"slices"
	"strings"
	"unicode"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/label"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/sheet"
)

// A table is a CSV or TSV file of cases.
type table struct {
	*sheet.Table
	needed  int // cells that a row must have: it may stop short of its labels
	objects *document.Table
}

// countKnown counts the different names among cells that would mean something in a header.
func (l *loader) countKnown(cells []string) int {
	known := map[string]bool{}
	for _, name := range cells[:min(len(cells), 1000)] {
		if name == "" || len(name) > 200 {
			continue
		}
		f := l.field(name)
		isNamed := isOneOf(name, l.State...) || l.isFlagged(name)
		isKey := f.reserved || f.bare || isOneOf(name, "case_id", "type", "question")
		if isNamed || isKey || l.common.labelledBy(f) >= 0 {
			known[name] = true
		}
	}
	return len(known)
}

// checkHeader refuses a first row that may be a case, which would be lost.
func (l *loader) checkHeader(t *table) {
	row := strings.Join(t.Cells, string(t.Separator))
	advice := `add a header row, such as id,state; if this is one, say with ` + setting.State.String() + " what to send"
	if t.Known == 0 && t.Above > 0 && !t.AfterGap {
		l.failf(t.Line, "cannot tell whether %.100q or a row above it is the header; put text that has a %q in "+
			"quotes, or %s", row, t.Separator, advice)
	}
	if l.mayBeCase(t) {
		l.failf(t.Line, "%.100q may be a case, and not the names of columns; %s", row, advice)
	}
	seen := map[string]bool{}
	for i, name := range t.Cells {
		if name == "" {
			continue
		}
		f := l.field(name)
		if seen[f.stateKey] {
			l.failf(t.Line, "two columns are named %.60q; rename one", name)
		}
		seen[f.stateKey] = true
		isLabel := f.isLabel() || l.isFlagged(name) || l.common.labelledBy(f) >= 0
		isOptional := isOneOf(name, "id", "case_id", "question_id", "at_ms", "state_file")
		if !isLabel && !isOptional && !isOneOf(name, criteriaKeys...) {
			t.needed = i + 1
		}
	}
}

// mayBeCase is true of a first row that nothing shows to be a header.
func (l *loader) mayBeCase(t *table) bool {
	switch {
	case t.Known > 1 || t.Known == 1 && len(l.State) > 0:
		return false
	case len(t.Below) > 0 && areSerial(t.Cell(0), t.Below[0].Cell(0)):
		return true
	case t.Known == 1:
		return false
	}
	for i := range min(len(t.Cells), 1000) {
		if t.namesColumn(i) {
			return false
		}
	}
	return true
}

// usualNames are the last words of many a column's name, and of few values.
var usualNames = strings.Fields("text message body subject title content input prompt description comment " +
	"review feedback summary sentence query question name id")

// namesColumn reports whether a cell of the first row is a usual name, or a word above numbers, dates or sentences.
func (t *table) namesColumn(i int) bool {
	isValue := func(cell string) bool { return isNumberOrDate(cell) || isSentence(cell) }
	words := wordsOf(t.Cells[i])
	if len(words) == 0 || label.IsBlank(t.Cells[i]) || isValue(t.Cells[i]) {
		return false
	}
	below := slices.DeleteFunc(slices.Clone(t.Below), func(row sheet.Row) bool { return label.IsBlank(row.Cell(i)) })
	isWord := func(row sheet.Row) bool { return !isValue(row.Cell(i)) }
	headsValues := len(below) > 0 && !slices.ContainsFunc(below, isWord)
	return headsValues || slices.Contains(usualNames, words[len(words)-1])
}

// areSerial reports whether two cells differ only in their digits, as t01 and t02 do.
func areSerial(a, b string) bool {
	return withoutDigits(a) != a && withoutDigits(b) != b && withoutDigits(a) == withoutDigits(b)
}

func isNumberOrDate(cell string) bool {
	return strings.ContainsFunc(cell, unicode.IsDigit) && strings.Trim(withoutDigits(cell), " .,:/+-TZAPM") == ""
}

func isSentence(cell string) bool {
	words := len(strings.Fields(cell))
	return words > 4 || words > 1 && strings.ContainsAny(cell, ".!?") || strings.ContainsAny(cell, "。！？")
}
