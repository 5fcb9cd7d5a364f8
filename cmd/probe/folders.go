package main

import (
	"crypto/rand"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/jevprobe/probe/harness"
)

// checkRuns says what to give in place of results that are not one run's record.
func checkRuns(dirs []string) error {
	for _, dir := range dirs {
		switch {
		case harness.FolderOf(dir).Comparison:
			return fmt.Errorf("%s is a comparison; give it alone to probe report, or name one of its runs, such as %s",
				dir, filepath.Join(dir, "variant-1", "round-01"))
		case harness.FolderOf(dir).Capacity:
			return fmt.Errorf("%s is a capacity search; give it alone to probe report, or name one of its runs, "+
				"such as %s", dir, filepath.Join(dir, "step-01"))
		case harness.FolderOf(dir).Tuning:
			return fmt.Errorf("%s is a tuning, which has no records; give it alone to probe report", dir)
		}
	}
	return nil
}

// newFolder names a folder that sorts by time and that no other process will choose.
func newFolder(kind string) string {
	return filepath.Join("probe-results",
		time.Now().Format("20060102-150405")+"-"+kind+"-"+strings.ToLower(rand.Text()[:4]))
}
