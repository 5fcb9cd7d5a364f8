package casefile

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/label"
	"github.com/jevprobe/probe/internal/setting"
)

// A table is one way to read the top of a CSV or TSV file.
type table struct {
	sheetRow  // the header
	separator rune
	above     int        // rows above the header
	below     []sheetRow // the first few
	known     int        // names in the header that have a meaning
	regular   int        // rows that are as wide as the header, if it has several columns
	needed    int        // cells that a row must have: it may stop short of its labels
	objects   *document.Table
}

// How far into a table its header and separator are looked for.
const (
	sampleRows  = 50
	sampleLines = 10_000
)

// findHeader picks the separator under which the header has the most known
// names, and then the one that gives the most regular rows.
func (l *loader) findHeader(text []byte, separators string) *table {
	var best *table
	merit := func(t *table) []int { return []int{t.known, t.regular, t.filled} }
	for _, separator := range separators {
		next := l.trySeparator(text, separator)
		if best == nil || slices.Compare(merit(next), merit(best)) > 0 {
			best = next
		}
	}
	return best
}

func (l *loader) trySeparator(text []byte, separator rune) *table {
	t := &table{separator: separator}
	var rows []sheetRow
	var widest int
	for s := newSheet(text, separator); len(rows) < sampleRows && s.end < sampleLines; {
		row, err := s.next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			continue // the caller meets a misquoted row again, and refuses it unless it is a title
		}
		// One known word may be a value, unless all that is above it looks like a title.
		known := l.countKnown(row.cells)
		if known > t.known && (known > 1 || row.width() > widest || row.afterGap && t.known == 0) {
			t.above, t.known = len(rows), known
		}
		rows, widest = append(rows, row), max(widest, row.width())
	}
	if rows == nil {
		return t
	}
	if t.known == 0 {
		t.above = slices.IndexFunc(rows, func(row sheetRow) bool { return 2*row.width() > widest })
	}
	t.sheetRow, t.below = rows[t.above], rows[t.above+1:]
	for _, row := range rows[t.above:] {
		if len(row.cells) > 1 && len(row.cells) == len(t.cells) {
			t.regular++
		}
	}
	return t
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
	row := strings.Join(t.cells, string(t.separator))
	advice := `add a header row, such as id,state; if this is one, say with ` + setting.State.String() + " what to send"
	if t.known == 0 && t.above > 0 && !t.afterGap {
		return l.errorf(t.line, "cannot tell whether %.100q or a row above it is the header; put text that has a %q in "+
			"quotes, or %s", row, t.separator, advice)
	}
	if l.looksLikeCase(t) {
		return l.errorf(t.line, "%.100q is more like a case than the names of columns; %s", row, advice)
	}
	seen := map[string]bool{}
	for i, name := range t.cells {
		if name == "" {
			continue
		}
		f := l.field(name)
		if seen[f.stateKey] {
			return l.errorf(t.line, "two columns are named %.60q; rename one", name)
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
	case t.known > 1 || t.known == 1 && len(l.State) > 0:
		return false
	case len(t.below) > 0 && areSerial(t.cell(0), t.below[0].cell(0)):
		return true
	case t.known == 1:
		return false
	}
	var isValue, headsNumbers bool
	for i, name := range t.cells[:min(len(t.cells), 1000)] {
		isAnswer := func(q *question) bool { return l.mayCompare() && q.Accepts(name) }
		isText := func(row sheetRow) bool { return !isNumberOrDate(row.cell(i)) }
		if label.IsBlank(name) {
			continue
		}
		recurs := slices.ContainsFunc(t.below, func(row sheetRow) bool { return row.cell(i) == name })
		isValue = isValue || recurs || isNumberOrDate(name) || isSentence(name)
		isValue = isValue || slices.ContainsFunc(l.common.all, isAnswer)
		headsNumbers = headsNumbers || !isNumberOrDate(name) && len(t.below) > 0 && !slices.ContainsFunc(t.below, isText)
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
