package trace

import (
	"fmt"
	"os"

	"github.com/jevprobe/probe/harness/internal/output"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// Output writes each iteration to a new file at path, which must be none of those taken.
func Output(path string, taken []string) output.Output {
	return &traceOutput{file: output.File{Setting: setting.Trace, Path: path, Taken: taken}}
}

type traceOutput struct {
	file    output.File
	writer  *Writer
	missing int // iterations that have started and have no line
}

func (o *traceOutput) Check(*record.Run) error {
	if err := o.file.Check(); err != nil {
		return err
	}
	info, err := os.Stat(o.file.Path)
	if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return setting.Trace.Errorf("%s already exists, and is never overwritten; name another file", o.file.Path)
	}
	return nil
}

func (o *traceOutput) Open(run *record.Run, fail func(error)) error {
	// A plan may be run twice.
	if err := o.Check(run); err != nil {
		return err
	}
	if err := o.file.Open(run, fail); err != nil {
		return err
	}
	o.writer, o.missing = NewWriter(o.file.Lines), 0
	return nil
}

func (o *traceOutput) Add(e record.Event) {
	if e.IterationStart != nil {
		o.missing++
	}
	o.writer.Add(e)
}

func (o *traceOutput) Observe(t *scenarios.Trace) {
	o.missing--
	o.file.Lines.Fail(o.writer.Observe(t))
}

func (o *traceOutput) Close() (warning string, err error) {
	if o.missing > 0 {
		warning = fmt.Sprintf("%s lacks the iterations that were unfinished or dropped: %d.", setting.Trace, o.missing)
	}
	return warning, o.file.Close()
}
