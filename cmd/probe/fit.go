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
	"github.com/jevprobe/probe/internal/fit"
	"github.com/jevprobe/probe/reports"
)

func fitCommand() *cobra.Command {
	var out string
	cmd := &cobra.Command{
		Use:   "fit DIR...",
		Short: "Write a mock profile from a run",
		Long: "Fit writes a mock profile from the run in DIR, or in the folders of all its shards. It prints\n" +
			"the run beside a simulation on that profile, and says what the run was too small to show.",
		Example: "  probe fit results\n  probe --simulate --profile results/profile.yaml --rate 50 --duration 1h",
		RunE: func(cmd *cobra.Command, dirs []string) error {
			if len(dirs) == 0 {
				return errors.New("name the folder of the run to fit")
			}
			result, err := fit.Read(cmd.Context(), dirs...)
			if cmd.Context().Err() != nil {
				return harness.ErrInterrupted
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
			fmt.Fprintf(cmd.OutOrStdout(), "\nWrote %s; give it to --profile.\n", reports.Plain(path))
			return nil
		},
	}
	cmd.Flags().StringVar(&out, "out", "", "the profile's `FILE` (default: profile.yaml in DIR)")
	return cmd
}

// writeProfile replaces no file that differs: a fitted profile is there to be edited.
func writeProfile(result *fit.Result, out, dir string) (path string, err error) {
	text, err := result.YAML()
	if err != nil {
		return "", exitWith(exitRunFailed, err)
	}
	path = cmp.Or(out, filepath.Join(harness.FolderOf(dir), "profile.yaml"))
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if old, _ := os.ReadFile(path); !bytes.Equal(old, text) {
			return "", fmt.Errorf("%s exists and holds something else; remove it, or name another file with --out", path)
		}
	}
	if err := os.WriteFile(path, text, 0o666); err != nil {
		return "", exitWith(exitRunFailed, err)
	}
	return path, nil
}
