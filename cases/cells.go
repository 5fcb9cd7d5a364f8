package cases

import (
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/jev"
)

func (t *table) hasState(row sheetRow) bool {
	return slices.ContainsFunc(t.state, func(column stateColumn) bool { return row.cells[column.number] != "" })
}

func (t *table) stateOf(row sheetRow) (jev.State, error) {
	if t.state[0].key == "" {
		if text := row.cells[t.state[0].number]; !isNested(text) {
			return jev.TextState(text), nil
		}
		return jev.ParseState([]byte(row.cells[t.state[0].number]))
	}
	t.buf = t.buf[:0]
	for _, column := range t.state {
		t.buf = t.appendValue(append(append(t.buf, ','), column.key...), row.cells[column.number])
	}
	t.buf[0] = '{'
	t.buf = append(t.buf, '}')
	return jev.ParseState(t.buf)
}

// isNested reports whether a cell holds a JSON object or list.
func isNested(text string) bool {
	return text != "" && (text[0] == '{' || text[0] == '[') && jsontext.Value(text).IsValid()
}

var (
	// plainNumber leaves out 007 and 12E345, which are codes.
	plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+([eE][+-]?\d\d?)?|[eE][+-]\d\d?)?$`)
	commaNumber = regexp.MustCompile(`^-?(0|[1-9]\d*),\d+$`)
	thousands   = regexp.MustCompile(`^-?[1-9]\d{0,2}([.,]\d{3})+$`)
)

// unclear reports whether the mark in a number, as in 1.500, could be a decimal one or one between thousands.
func (t *table) unclear(text string) bool { return t.decimalComma && thousands.MatchString(text) }

// number gives a decimal comma a point.
func (t *table) number(text string) string {
	if t.decimalComma && commaNumber.MatchString(text) && !t.unclear(text) {
		return strings.Replace(text, ",", ".", 1)
	}
	return text
}

// appendValue appends a cell as the JSON value that it spells, or else as text.
func (t *table) appendValue(dst []byte, text string) []byte {
	switch {
	case text == "":
		return append(dst, "null"...)
	case strings.EqualFold(text, "true"), strings.EqualFold(text, "false"):
		return append(dst, strings.ToLower(text)...)
	case isNested(text):
		return append(dst, text...)
	case text[0] <= '9' && plainNumber.MatchString(t.number(text)) && !t.unclear(text):
		return append(dst, t.number(text)...)
	}
	dst, _ = jsontext.AppendQuote(dst, text) // fails only on invalid UTF-8, which textfile refuses
	return dst
}
