package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/plots"
)

func reportCommand() *cobra.Command {
	var o harness.ReportOptions
	var out output
	var formats []string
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
			for i := range formats {
				formats[i] = strings.ToLower(formats[i])
				if formats[i] != "png" && formats[i] != "svg" {
					return fmt.Errorf("--plots is %q; choose png, svg or png,svg", formats[i])
				}
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, dirs []string) error {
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
			return report(cmd, out, o, dirs, formats)
		},
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	fs.Var(parsed(&o.From, parseInstant), "from", "cover only what was due from this `time` on, such as 5:00")
	fs.Var(positive(&o.To, parseInstant), "to", "and before this `time` (the end)")
	maxErrorFlag(fs, &o.MaxError)
	worstOverFlag(fs, &o.WorstOver)
	requireFlag(fs, &o.Require)
	fs.StringSliceVar(&formats, "plots", nil, "write each plot as a file too, in these `formats`: png, svg")
	fs.StringVar(&o.Out, "out", "", "the reports' `folder` (DIR; a new one for shards or other settings)")
	out.flags(cmd)
	group(fs, "The cases' text", func() {
		showStatesFlag(fs, &o.ShowStates)
		casesFlags(fs, &o.Scenario.Cases)
		fs.StringVar(&o.Scenario.Scenario, "scenario", "", "the run's scenario `file`, where that names the cases")
	})
	return cmd
}

// parseInstant reads a time into a run: a duration, or 5:10 and 1:05:10 as reports write them.
func parseInstant(text string) (time.Duration, error) {
	parts := strings.Split(text, ":")
	switch len(parts) {
	case 2:
		text = parts[0] + "m" + parts[1] + "s"
	case 3:
		text = parts[0] + "h" + parts[1] + "m" + parts[2] + "s"
	}
	return parseDuration(text)
}

func report(cmd *cobra.Command, out output, o harness.ReportOptions, dirs, formats []string) error {
	alone := len(dirs) == 1
	reportStudy := func(s present.Study, dir string) error {
		return errors.Join(out.printStudy(cmd, s, dir), savePlots(cmd, out, dir, formats, plots.SaveStudy, s))
	}
	switch {
	case alone && harness.FolderOf(dirs[0]).Comparison:
		r, err := harness.ReportComparison(o, dirs[0])
		if r == nil {
			return err
		}
		return errors.Join(err, reportStudy(r.Comparison, r.Dir))
	case alone && harness.FolderOf(dirs[0]).Capacity:
		r, err := harness.ReportCapacity(o, dirs[0])
		if r == nil {
			return err
		}
		return errors.Join(err, reportStudy(r.Search, r.Dir))
	case alone && harness.FolderOf(dirs[0]).Tuning:
		r, err := harness.ReportTuning(o, dirs[0])
		if r == nil {
			return err
		}
		return errors.Join(err, reportStudy(r.Tuning, r.Dir))
	case !alone:
		if err := checkRuns(dirs); err != nil {
			return err
		}
	}
	r, err := harness.Report(o, dirs...)
	if r == nil {
		return err
	}
	return errors.Join(err, out.print(cmd, r), savePlots(cmd, out, r.Dir, formats, plots.Save, r.Summary))
}

func savePlots[R any](cmd *cobra.Command, out output, dir string, formats []string, save func(dir string, result R, format string) ([]string, error), result R) error {
	if dir == "" {
		return nil
	}
	dir = filepath.Join(dir, "plots")
	for _, format := range formats {
		files, err := save(dir, result, format)
		if err != nil {
			return exitWith(exitRunFailed, err)
		}
		fmt.Fprintf(out.remarks(cmd), "Plots:  %d %s files in %s\n", len(files), strings.ToUpper(format), dir)
	}
	return nil
}
