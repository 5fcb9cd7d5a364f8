package present

import (
	"strings"
	"unicode"
)

// Plain makes a user's or a server's text safe to show on one line: control
// characters, and those that reorder text, become spaces.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			return ' '
		}
		return r
	}, text)
}

// Clip shortens text to at most n characters.
func Clip(text string, n int) string {
	runes := []rune(text)
	if len(runes) > n {
		return string(runes[:n-1]) + "…"
	}
	return text
}
