package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/reports/plots"
)

func reportCommand() *cobra.Command {
	var o harness.ReportOptions
	var out output
	var formats []string
	cmd := &cobra.Command{
		Use:   "report DIR...",
		Short: "Report on a stored run again; shards are merged",
		Example: `  probe report results
  probe report results --plots png,svg --require 'calls.p95<800ms'
  probe report shard-0 shard-1 --out merged`,
		Args: func(_ *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				return errors.New("report needs a run's folder, such as one in probe-results")
			}
			for i := range formats {
				if formats[i] = strings.ToLower(formats[i]); formats[i] != "png" && formats[i] != "svg" {
					return fmt.Errorf("--plots is %q; choose png, svg or png,svg", formats[i])
				}
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if o.Out == "" {
				o.Out = reportFolder(dirs)
			}
			result, err := harness.Report(o, dirs...)
			return errors.Join(err, out.print(cmd, result), savePlots(cmd, out, result, formats))
		},
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	requireFlag(fs, &o.Require)
	fs.StringSliceVar(&formats, "plots", nil, "write each plot as a file too, in these `formats`: png, svg")
	fs.StringVar(&o.Out, "out", "", "the `folder` for the reports (the run's own; a new one for shards)")
	out.flags(cmd)
	return cmd
}

func reportFolder(dirs []string) string {
	if len(dirs) > 1 {
		return newFolder("merged")
	}
	if info, err := os.Stat(dirs[0]); err == nil && !info.IsDir() {
		return filepath.Dir(dirs[0])
	}
	return dirs[0]
}

func savePlots(cmd *cobra.Command, out output, result *harness.Result, formats []string) error {
	if result == nil || result.Dir == "" {
		return nil
	}
	dir := filepath.Join(result.Dir, "plots")
	for _, format := range formats {
		files, err := plots.Save(dir, result.Summary, format)
		if err != nil {
			return exitWith(exitRunFailed, err)
		}
		fmt.Fprintf(out.remarks(cmd), "Plots:  %d %s files in %s\n", len(files), strings.ToUpper(format), dir)
	}
	return nil
}
