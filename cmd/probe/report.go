package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
)

func reportCommand() *cobra.Command {
	var o harness.ReportOptions
	var out output
	f := newRunFlags()
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Report again on a stored run or study; shards are merged",
		Example: `  probe --simulate --out results
  probe report results --plots svg --require 'calls.p50<5s'
  probe report results --from 0:00 --to 0:10
  probe --simulate --seed 1 --shard 0/2 --out shard-0
  probe --simulate --seed 1 --shard 1/2 --out shard-1
  probe report shard-0 shard-1 --out merged`,
		Args: func(_ *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				return errors.New("report needs a run's folder, such as one in probe-results")
			}
			for i, format := range out.plots {
				out.plots[i] = strings.ToLower(format)
				if out.plots[i] != "png" && out.plots[i] != "svg" {
					return fmt.Errorf("--plots is %q; choose png, svg or png,svg", out.plots[i])
				}
			}
			return nil
		},
		RunE: func(_ *cobra.Command, dirs []string) error {
			c := f.config
			o.Require, o.MaxError, o.WorstOver = c.Require, c.MaxError, c.Load.WorstOver
			o.ShowStates, o.Scenario = c.ShowStates, c.Scenario
			dirs[0] = harness.FolderOf(dirs[0]).Source
			switch {
			case o.Out != "":
			case len(dirs) > 1:
				o.Out = newFolder("merged")
			case len(o.Require) > 0 || o.MaxError > 0 || max(o.WorstOver, o.From, o.To) > 0:
				// The run's own reports keep its own gates and thresholds.
				o.Out = newFolder("report")
			default:
				o.Out = harness.FolderOf(dirs[0]).Dir
			}
			return report(out, o, dirs)
		},
	}
	fs := cmd.Flags()
	fs.Var(parsed(&o.From, parseInstant), "from", "cover only what was due from this `time` on, such as 5:00")
	fs.Var(positive(&o.To, parseInstant), "to", "and before this `time` (the end)")
	f.lend(fs, plainHeading, "max-error", "worst-over", "require")
	fs.StringSliceVar(&out.plots, "plots", nil, "write each plot as a file too, in these `formats`: png, svg")
	fs.StringVar(&o.Out, "out", "", "the reports' `folder` (DIR; a new one for shards or other settings)")
	out.flags(cmd)
	f.lend(fs, "The cases' text", slices.Concat([]string{"show-states"}, caseFlags, []string{"scenario"})...)
	fs.Lookup("scenario").Usage = "the run's scenario `file`, where that names the cases"
	return cmd
}

func report(out output, o harness.ReportOptions, dirs []string) error {
	folder := harness.FolderOf(dirs[0])
	switch {
	case len(dirs) > 1:
		if err := checkRuns(dirs); err != nil {
			return err
		}
	case folder.Comparison:
		return out.printComparison(harness.ReportComparison(o, dirs[0]))
	case folder.Capacity:
		return out.printSearch(harness.ReportCapacity(o, dirs[0]))
	case folder.Tuning:
		r, err := harness.ReportTuning(o, dirs[0])
		if r == nil {
			return err
		}
		return errors.Join(err, out.printStudy(r.Tuning, r.Dir))
	}
	return out.printRun(harness.Report(o, dirs...))
}
