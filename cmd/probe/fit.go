package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
)

// fitFlags are those of probe fit. All but out and json describe a survey.
type fitFlags struct {
	*runFlags
	planOutput
	out string
}

func fitCommand() *cobra.Command {
	f := &fitFlags{runFlags: newRunFlags()}
	cmd := &cobra.Command{
		Use:   "fit {--target T --max-rate R | DIR...}",
		Short: "Measure a target, or read a run, and write its mock profile",
		Long: `With --target it surveys the target: alone, by request size, in bursts, and in a ramp up to the
first overload. Then it predicts a stretch that it did not fit, and prints the error.
With DIR it reads that run, or the folders of all its shards, and sends nothing.`,
		Example: `  probe fit --target vercel --max-rate 10 --out gateway.yaml --dry-run
  probe --rate 10 --duration 1m --simulate --out results   # or a run with a real --target
  probe fit results
  probe --simulate --profile results/profile.yaml --rate 8 --duration 1m`,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) > 0 {
				return f.fitRun(cmd, dirs)
			}
			if !f.set.Changed("target") {
				return errors.New("name the folder of the run to fit, such as one in probe-results, " +
					"or give --target and --max-rate to measure a target")
			}
			return f.survey(cmd.Context())
		},
	}
	fs, load := cmd.Flags(), &f.config.Load
	group(fs, "Load", func() {
		fs.Var(positive(&load.Rate, parseNumber), "max-rate", "send at most `R` requests in any second")
	})
	f.lend(fs, "Load", "duration")
	fs.Lookup("duration").Usage = "the longest `time` that the survey takes (5m)"
	f.lend(fs, "Target",
		"target", "wire", "model", "key-env", "env-file", "header", "ca", "http2", "max-cost", "price", "yes")
	f.lend(fs, "Mock", "simulate", "seed", "profile", "fault")
	group(fs, resultFlags, func() {
		fs.StringVar(&f.out, "out", "", "the profile's `file` (profile.yaml in the run's folder)")
		fs.BoolVar(&f.json, "json", false, "print the result as JSON")
		fs.BoolVar(&f.dryRun, "dry-run", false, "print the plan and its cost, and send nothing")
	})
	return cmd
}

func (f *fitFlags) fitRun(cmd *cobra.Command, dirs []string) error {
	name := givenBeyond(cmd.Flags(), "out", "json")
	if name != "" {
		return fmt.Errorf("--%s is for a survey, and cannot go with the folder of a run", name)
	}
	if err := checkRuns(dirs); err != nil {
		return err
	}
	result, err := harness.Fit(cmd.Context(), dirs...)
	if cmd.Context().Err() != nil {
		return harness.ErrInterrupted
	}
	if err != nil {
		return err
	}
	return f.write(result, harness.FolderOf(dirs[0]).Dir)
}

func (f *fitFlags) survey(ctx context.Context) error {
	c, err := f.complete("fit")
	if err := cmp.Or(err, checkNewFile(f.out)); err != nil {
		return err
	}
	c.Target.KeyOptional = f.dryRun
	prepare := func(c harness.Config) (*harness.SurveyPlan, error) {
		return harness.PrepareSurvey(c, bar.studyCallback("up to"))
	}
	result, err := send(ctx, f.planOutput, prepare, c, describeStudy)
	if result == nil {
		return err
	}
	unwritten := f.write(result, c.Out)
	if unwritten != nil {
		unwritten = failed(fmt.Errorf("%w; probe fit %s makes the profile again", unwritten, c.Out))
	}
	return errors.Join(err, unwritten)
}

// checkNewFile refuses, before a survey is paid for, a path that its profile could not be written to.
func checkNewFile(path string) error {
	if path == "" {
		return nil
	}
	info, err := os.Stat(path)
	if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return fmt.Errorf("--out: %s exists; remove it, or name another file", path)
	}
	file, unopened := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if unopened != nil {
		return fmt.Errorf("--out: %w", unopened)
	}
	_ = file.Close() // nothing was written
	if err != nil {
		return os.Remove(path)
	}
	return nil
}

// write replaces no file that differs: a fitted profile is there to be edited.
func (f *fitFlags) write(result *harness.FitResult, dir string) error {
	text, err := result.YAML()
	if err != nil {
		return failed(err)
	}
	path := cmp.Or(f.out, filepath.Join(dir, "profile.yaml"))
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		old, _ := os.ReadFile(path)
		if !bytes.Equal(old, text) {
			return fmt.Errorf("%s exists and holds something else; remove it, or name another file with --out", path)
		}
	}
	if err := os.WriteFile(path, text, 0o666); err != nil {
		return failed(err)
	}
	if f.json {
		err = present.WriteJSON(os.Stdout, result)
	} else {
		err = result.WriteText(os.Stdout)
	}
	fmt.Fprintf(f.remarks(), "\nWrote %s; give it to --profile.\n", present.Plain(path))
	return failed(err)
}
