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
		if isNamed || f.reserved || f.bare || isOneOf(name, "case_id", "type", "question") || l.common.labelledBy(f) >= 0 {
			known[name] = true
		}
	}
	return len(known)
}

// checkHeader refuses a first row that may be a case, which would be lost.
func (l *loader) checkHeader(t *table) error {
	row := strings.Join(t.Cells, string(t.Separator))
	advice := `add a header row, such as id,state; if this is one, say with ` + setting.State.String() + " what to send"
	if t.Known == 0 && t.Above > 0 && !t.AfterGap {
		return l.errorf(t.Line, "cannot tell whether %.100q or a row above it is the header; put text that has a %q in "+
			"quotes, or %s", row, t.Separator, advice)
	}
	if l.looksLikeCase(t) {
		return l.errorf(t.Line, "%.100q is more like a case than the names of columns; %s", row, advice)
	}
	seen := map[string]bool{}
	for i, name := range t.Cells {
		if name == "" {
			continue
		}
		f := l.field(name)
		if seen[f.stateKey] {
			return l.errorf(t.Line, "two columns are named %.60q; rename one", name)
		}
		seen[f.stateKey] = true
		isLabel := f.isLabel() || l.isFlagged(name) || l.common.labelledBy(f) >= 0
		isOptional := isOneOf(name, "id", "case_id", "question_id", "at_ms", "state_file")
		if !isLabel && !isOptional && !isOneOf(name, criteriaKeys...) {
			t.needed = i + 1
		}
	}
	return nil
}

// looksLikeCase is true of a header with no known name that has a value in it, unless a word in it heads numbers.
func (l *loader) looksLikeCase(t *table) bool {
	switch {
	case t.Known > 1 || t.Known == 1 && len(l.State) > 0:
		return false
	case len(t.Below) > 0 && areSerial(t.Cell(0), t.Below[0].Cell(0)):
		return true
	case t.Known == 1:
		return false
	}
	var isValue, headsNumbers bool
	for i, name := range t.Cells[:min(len(t.Cells), 1000)] {
		isAnswer := func(q *question) bool { return l.mayCompare() && q.Accepts(name) }
		isText := func(row sheet.Row) bool { return !isNumberOrDate(row.Cell(i)) }
		if label.IsBlank(name) {
			continue
		}
		recurs := slices.ContainsFunc(t.Below, func(row sheet.Row) bool { return row.Cell(i) == name })
		isValue = isValue || recurs || isNumberOrDate(name) || isSentence(name)
		isValue = isValue || slices.ContainsFunc(l.common.all, isAnswer)
		headsNumbers = headsNumbers || !isNumberOrDate(name) && len(t.Below) > 0 && !slices.ContainsFunc(t.Below, isText)
	}
	return isValue && !headsNumbers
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
