// Package export writes a run's record in the formats of other tools. It
// streams: it holds only the calls that were in flight at one time.
package export

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
)

// A Format is one way to write a run.
type Format struct {
	Name, About string
	open        func(w *bufio.Writer, run *record.Run) writer
}

// Formats are all that there are. The first is the default.
var Formats = []Format{
	{"calls", "CSV, a row for each call", newCallsWriter},
	{"answers", "CSV, a row for each answer, with its label", newAnswersWriter},
	{"vegeta", "vegeta's results, one for each call", newVegetaWriter},
	{"hdr", "HdrHistogram's percentiles of the calls that succeeded, in ms", newHDRWriter},
}

// A writer may ignore errors of its bufio.Writer, which keeps the first for Flush.
type writer interface {
	add(*call)
	// finish returns what a reader of the output should know.
	finish() (warnings []string, err error)
}

// Write exports the run in dirs, which are its folder or those of all its shards, in the format of that name.
func Write(w io.Writer, name string, dirs ...string) (warnings []string, err error) {
	var names []string
	for _, f := range Formats {
		if strings.EqualFold(f.Name, name) {
			return f.write(w, dirs)
		}
		names = append(names, f.Name)
	}
	return nil, setting.Format.Errorf("%.40q is unknown; %s", name, present.Suggest(name, names))
}

func (f Format) write(w io.Writer, dirs []string) (warnings []string, err error) {
	out := bufio.NewWriterSize(w, 64<<10)
	t := newTracker(func(run *record.Run) writer { return f.open(out, run) })
	if warnings, err = recordfile.Read(t, dirs...); err != nil {
		return nil, err
	}
	warnings = append(warnings, t.finish()...)
	more, err := t.writer.finish()
	if err != nil {
		return nil, err
	}
	if err := out.Flush(); err != nil {
		return nil, results.Unwritable(fmt.Errorf("writing the export: %w", err))
	}
	return append(warnings, more...), nil
}
