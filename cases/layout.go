package cases

import (
	"errors"
	"io"
	"regexp"
	"slices"
)

// A layout is one way to read the top of a table.
type layout struct {
	separator rune
	header    sheetRow
	above     int  // rows above the header
	known     int  // names in the header that have a meaning
	regular   int  // rows that are as wide as the header, if it has several columns
	unsure    bool // nothing tells the header from a title
	heads     bool // the header has a word above a column of numbers or dates, so it is no case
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
	l.heads = headsNumbers(l.header, rows[l.above+1:])
	for _, row := range rows[l.above:] {
		if len(row.cells) > 1 && len(row.cells) == len(l.header.cells) {
			l.regular++
		}
	}
	return l
}

func headsNumbers(header sheetRow, below []sheetRow) bool {
	for i, name := range header.cells {
		isText := func(row sheetRow) bool { return !numberOrDate.MatchString(row.cell(i)) }
		if len(below) > 0 && isText(header) && !slices.Contains(blanks, fold(name)) && !slices.ContainsFunc(below, isText) {
			return true
		}
	}
	return false
}

// numberOrDate matches a cell that starts with a digit and has no word in it.
var numberOrDate = regexp.MustCompile(`^-?\d[\d .,:/+TZ-]*([AP]M)?$`)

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
