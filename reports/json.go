package reports

import (
	"io"

	json "github.com/goccy/go-json"
)

// WriteJSON writes a run's summary.json.
func WriteJSON(w io.Writer, s *Summary) error { return writeJSON(w, s) }

// WriteStudyJSON writes a study's summary.json.
func WriteStudyJSON(w io.Writer, s Study) error { return writeJSON(w, s) }

func writeJSON(w io.Writer, s any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(s)
}
