//go:build unix

package probe_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// needs skips a slow test, and one whose programs are missing outside CI.
func needs(t *testing.T, programs ...string) {
	// Tests run before benchmarks, and with an empty build cache these take minutes.
	if testing.Short() || flag.Lookup("test.bench").Value.String() != "" {
		t.Skip("builds the program")
	}
	t.Parallel()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			skipOutsideCI(t, err)
		}
	}
}

func skipOutsideCI(t *testing.T, err error) {
	if os.Getenv("CI") == "true" {
		t.Fatal(err)
	}
	t.Skip(err)
}

func outputIn(t *testing.T, dir string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, out)
	}
	return string(out)
}

// checkInstalled runs the program from an empty folder.
func checkInstalled(t *testing.T, program, version string) {
	t.Helper()
	dir := t.TempDir()
	if got := outputIn(t, dir, program, "--version"); !strings.Contains(got, version) {
		t.Errorf("--version gives %q, without %q", got, version)
	}
	out := outputIn(t, dir, program, "-n", "50")
	if pages, _ := filepath.Glob(filepath.Join(dir, "probe-results/*/report.html")); len(pages) != 1 || !strings.Contains(out, " of 50 ok") {
		t.Errorf("wrote %q and printed:\n%s", pages, out)
	}
}

func TestArchiveRunsAnywhere(t *testing.T) {
	needs(t, "sh", "tar")
	dist := t.TempDir()
	// A plain build finds its packages compiled already. In CI, every build has a release's flags.
	outputIn(t, ".", "env", "BUILD=go build", "VERSION=v9.8.7", "DIST="+dist,
		"scripts/release", runtime.GOOS+"/"+runtime.GOARCH)
	name := "probe-v9.8.7-" + runtime.GOOS + "-" + runtime.GOARCH
	outputIn(t, dist, "tar", "-xzf", name+".tar.gz")
	checkInstalled(t, filepath.Join(dist, name, "probe"), "probe version v9.8.7\n")
}

// TestInstallFromAGitURL sees only what is committed.
func TestInstallFromAGitURL(t *testing.T) {
	needs(t, "git")
	if _, err := os.Stat(".git"); err != nil {
		skipOutsideCI(t, err)
	}
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	clone, bin := t.TempDir(), t.TempDir()
	outputIn(t, clone, "git", "clone", "--depth=1", "--no-tags", "file://"+root, ".")
	commit := outputIn(t, clone, "git", "rev-parse", "HEAD")[:12]
	outputIn(t, clone, "env", "GOBIN="+bin, "go", "install", "-buildvcs=true", "./cmd/probe")
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	checkInstalled(t, filepath.Join(bin, "probe"), commit)
}

func TestAnotherModuleImportsTheAPI(t *testing.T) {
	needs(t)
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	outputIn(t, ".", "cp", "testdata/importer/main.go", "testdata/importer/manual.go", "go.sum", dir)
	outputIn(t, dir, "go", "mod", "init", "importer")
	outputIn(t, dir, "go", "mod", "edit", "-require=github.com/jevprobe/probe@v0.0.0", "-replace=github.com/jevprobe/probe="+root)
	if out := outputIn(t, dir, "go", "run", "-mod=mod", "."); !strings.HasSuffix(out, "50 calls ok, 50 attempts served\n") {
		t.Error(out)
	}
}
