package trace

import (
	"bytes"
	"fmt"

	"github.com/goccy/go-json/jsontext"
)

// maxString is the most characters kept of a string in an input or an output.
const maxString = 4000

// cutStrings shortens the long strings in a value, the names of members apart.
func cutStrings(value jsontext.Value) jsontext.Value {
	if len(value) <= maxString {
		return value
	}
	var cut jsontext.Value
	in, copied := jsontext.NewDecoder(bytes.NewBuffer(value)), 0
	for {
		if in.PeekKind() != '"' {
			if _, err := in.ReadToken(); err != nil {
				break
			}
			continue
		}
		quoted, err := in.ReadValue()
		if err != nil {
			break
		}
		kind, read := in.StackIndex(in.StackDepth())
		if len(quoted) <= maxString || kind == '{' && read%2 == 1 {
			continue
		}
		end := int(in.InputOffset())
		text, _ := jsontext.AppendUnquote(nil, quoted) // the decoder has checked it
		cut, _ = jsontext.AppendQuote(append(cut, value[copied:end-len(quoted)]...), fmt.Sprintf("%.*s",
			maxString, text))
		copied = end
	}
	if cut == nil {
		return value
	}
	return append(cut, value[copied:]...)
}
