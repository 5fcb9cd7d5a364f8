package journal

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/harness/internal/output"
	"github.com/jevprobe/probe/harness/internal/output/trace"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// Output appends each decision to a journal at path, which must be none of those taken.
func Output(path string, taken []string) output.Output {
	return &journalOutput{file: output.File{Setting: setting.Journal, Path: path, Taken: taken}}
}

type journalOutput struct {
	file output.File
	*Writer
}

func (o *journalOutput) Check(run *record.Run) error {
	if !slices.ContainsFunc(run.Scenario.Nodes, func(n record.NodeInfo) bool { return n.Kind == trace.DecisionKind }) {
		return setting.Journal.Errorf("does not apply: the scenario %q has no decision, as support has; "+
			"%s suits any scenario", run.Scenario.Name, setting.Trace)
	}
	if _, err := checkAppend(o.file.Path); err != nil {
		return setting.Journal.Errorf("%w", err)
	}
	return o.file.Check()
}

func (o *journalOutput) Open(run *record.Run, fail func(error)) error {
	unended, err := checkAppend(o.file.Path)
	if err != nil {
		return setting.Journal.Errorf("%w", err)
	}
	if err := o.file.Open(run, fail); err != nil {
		return err
	}
	if unended {
		fmt.Fprintln(o.file.Lines)
	}
	o.Writer = NewWriter(o.file.Lines)
	return nil
}

func (o *journalOutput) Observe(t *scenarios.Trace) { o.file.Lines.Fail(o.Writer.Observe(t)) }

func (o *journalOutput) Close() (warning string, err error) {
	missing, err := o.Finish()
	o.file.Lines.Fail(err)
	if missing > 0 {
		warning = fmt.Sprintf("%s lacks the decisions of unfinished iterations: at least %d.", setting.Journal, missing)
	}
	return warning, o.file.Close()
}
