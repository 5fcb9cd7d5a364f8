package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/present"
)

func fitCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "fit DIR...",
		Short: "Write a mock profile from a run",
		Long: `It reads the run in DIR, or in the folders of all its shards. It prints that run beside a
simulation on the profile, and says what the run was too small to show.`,
		Example: `  probe --rate 10 --duration 1m --simulate --out results   # or a run with a real --target
  probe fit results
  probe --simulate --profile results/profile.yaml --rate 50 --duration 1h`,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				return errors.New("name the folder of the run to fit, such as one in probe-results")
			}
			if err := checkRuns(dirs); err != nil {
				return err
			}
			result, err := harness.Fit(cmd.Context(), dirs...)
			if cmd.Context().Err() != nil {
				return exitWith(exitInterrupted, harness.ErrInterrupted)
			}
			if err != nil {
				return err
			}
			path, err := writeProfile(result, out, dirs[0])
			if err != nil {
				return err
			}
			if err := result.WriteText(cmd.OutOrStdout()); err != nil {
				return exitWith(exitRunFailed, err)
			}
			fmt.Fprintf(cmd.OutOrStdout(), "\nWrote %s; give it to --profile.\n", present.Plain(path))
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the profile's `file` (profile.yaml in DIR)")
	return cmd
}

// writeProfile replaces no file that differs: a fitted profile is there to be edited.
func writeProfile(result *harness.FitResult, out, dir string) (path string, err error) {
	text, err := result.YAML()
	if err != nil {
		return "", exitWith(exitRunFailed, err)
	}
	path = cmp.Or(out, filepath.Join(harness.FolderOf(dir).Dir, "profile.yaml"))
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		old, _ := os.ReadFile(path)
		if !bytes.Equal(old, text) {
			return "", fmt.Errorf("%s exists and holds something else; remove it, or name another file with --out",
				path)
		}
	}
	if err := os.WriteFile(path, text, 0o666); err != nil {
		return "", exitWith(exitRunFailed, err)
	}
	return path, nil
}
