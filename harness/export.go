package harness

import (
	"io"

	"github.com/jevprobe/probe/harness/internal/output/export"
)

// ExportFormats have the Name of each format that Export writes, and a line About it. The first is the default.
var ExportFormats = export.Formats

// Export writes the run in a folder, or in the folders of all its shards, in a format for other tools.
// If w fails, the error is ErrUnwritable.
func Export(w io.Writer, format string, dirs ...string) (warnings []string, err error) {
	return export.Write(w, format, dirs...)
}
