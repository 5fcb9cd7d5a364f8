package present

import (
	"io"

	json "github.com/goccy/go-json"
)

// WriteJSON writes a result as summary.json has it.
func WriteJSON[Result any](w io.Writer, s Result) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(s)
}
