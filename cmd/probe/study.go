package main

import (
	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
)

func (o output) printStudy(cmd *cobra.Command, s present.Study, dir string) (err error) {
	w := cmd.OutOrStdout()
	switch {
	case o.json:
		err = present.WriteJSON(w, s)
	case o.markdown:
		err = s.Brief(false).WriteMarkdown(w)
	default:
		err = s.Brief(true).WriteText(w)
	}
	o.nameReport(cmd, dir)
	return exitWith(exitRunFailed, err)
}

func (o output) printComparison(cmd *cobra.Command, result *harness.CompareResult) error {
	if result == nil {
		return nil
	}
	return o.printStudy(cmd, result.Comparison, result.Dir)
}
