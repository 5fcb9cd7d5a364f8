// Package export writes a run's record in the formats of other tools. It
// streams: it holds only the calls that were in flight at one time.
package export

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
)

// A Format is one way to write a run.
type Format struct {
	Name, About string
	// write takes every call, and may ignore errors of w, which keeps the first for Flush.
	write func(w *bufio.Writer, calls iter.Seq[*call]) (warnings []string, err error)
}

// Formats are all that there are. The first is the default.
var Formats = []Format{
	{"calls", "CSV, a row for each call", writeCalls},
	{"answers", "CSV, a row for each answer, with its label", writeAnswers},
	{"vegeta", "vegeta's results, one for each call", writeVegeta},
	{"hdr", "HdrHistogram's percentiles of the calls that succeeded, in ms", writeHDR},
}

// Write exports the run in dirs, which are its folder or those of all its shards, in the format of that name.
func Write(w io.Writer, name string, dirs ...string) (warnings []string, err error) {
	var names []string
	for _, f := range Formats {
		if strings.EqualFold(f.Name, name) {
			return f.export(w, dirs)
		}
		names = append(names, f.Name)
	}
	return nil, setting.Format.Errorf("%.40q is unknown; %s", name, present.Suggest(name, names))
}

func (f Format) export(w io.Writer, dirs []string) (warnings []string, readErr error) {
	out := bufio.NewWriterSize(w, 64<<10)
	more, err := f.write(out, func(yield func(*call) bool) {
		t := &tracker{ended: yield, calls: map[int64]call{}, warming: map[int64]bool{}}
		warnings, readErr = recordfile.Read(t, dirs...)
		if readErr == nil {
			warnings = append(warnings, t.finish()...)
		}
	})
	if err := cmp.Or(readErr, err); err != nil {
		return nil, err
	}
	if err := out.Flush(); err != nil {
		return nil, results.Unwritable(fmt.Errorf("writing the export: %w", err))
	}
	return append(warnings, more...), nil
}
