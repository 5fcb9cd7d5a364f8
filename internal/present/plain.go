package present

import (
	"strings"
	"unicode"

	"github.com/go-faster/jx"
)

// Plain makes a user's or a server's text safe to show on one line: control
// characters, and those that reorder text, become spaces.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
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

// Readable lays a user's JSON out for people: a string as its text, and a line for each member or element
// that is not null. What is nested deeper stays JSON.
func Readable(json []byte) string {
	var lines []string
	add := func(name string, d *jx.Decoder) error {
		raw, err := d.Raw()
		text, notText := jx.DecodeBytes(raw).Str()
		if notText != nil {
			text = strings.TrimSpace(string(raw))
		}
		if raw.Type() != jx.Null {
			lines = append(lines, name+text)
		}
		return err
	}
	var err error
	d := jx.DecodeBytes(json)
	switch d.Next() {
	case jx.Object:
		err = d.Obj(func(d *jx.Decoder, key string) error { return add(key+": ", d) })
	case jx.Array:
		err = d.Arr(func(d *jx.Decoder) error { return add("- ", d) })
	default:
		err = add("", d)
	}
	if err != nil {
		return string(json)
	}
	return strings.Join(lines, "\n")
}
