package casefile

import (
	"regexp"
	"strings"

	"github.com/jevprobe/probe/internal/document"
)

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
