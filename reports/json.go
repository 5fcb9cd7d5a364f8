package reports

import (
	"io"

	json "github.com/goccy/go-json"
)

// WriteJSON writes summary.json.
func WriteJSON(w io.Writer, s *Summary) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(s)
}
