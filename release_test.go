//go:build unix

package probe_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/jevprobe/probe/internal/need"
)

// needs skips a slow test, and one whose programs are missing outside CI.
func needs(t *testing.T, programs ...string) {
	// Tests run before benchmarks, and with an empty build cache these take minutes.
	if testing.Short() || flag.Lookup("test.bench").Value.String() != "" {
		t.Skip("builds the program")
	}
	t.Parallel()
	for _, program := range programs {
		need.Program(t, program)
	}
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

// shellBlock is the first block of shell commands on a page that holds some text.
func shellBlock(t *testing.T, page, text string) string {
	t.Helper()
	content, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(content), -1) {
		if strings.Contains(block[1], text) {
			return block[1]
		}
	}
	t.Fatalf("%s does not show %q", page, text)
	return ""
}

// checkInstalled goes from a first run to checked settings in an empty folder, with the program in bin.
func checkInstalled(t *testing.T, bin, version string) {
	t.Helper()
	dir := t.TempDir()
	shell := func(command, want string) string {
		t.Helper()
		out := outputIn(t, dir, "env", "PATH="+bin+":"+os.Getenv("PATH"), "sh", "-c", command)
		if !strings.Contains(out, want) {
			t.Fatalf("%s printed no %q:\n%s", command, want, out)
		}
		return out
	}
	shell("probe --version", version)
	shell("probe -n 50 && ls probe-results/*/report.html", " of 50 ok")

	capture := exec.CommandContext(t.Context(), filepath.Join(bin, "probe"),
		"capture", "--listen", "127.0.0.1:0", "--out", "app", "--latency", "20ms")
	capture.Dir = dir
	pipe, err := capture.StdoutPipe()
	if err = cmp.Or(err, capture.Start()); err != nil {
		t.Fatal(err)
	}
	out := bufio.NewReader(pipe)
	first, _ := out.ReadString('\n') // without a URL the next command fails
	url := regexp.MustCompile(`http://[\d.:]+`).FindString(first)
	shell("probe --scenario tribunal --batch-window off --rate 10 -n 12 --target "+url+"/v1/evaluate", "36 of 36 ok")
	if err := capture.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	report, err := io.ReadAll(out)
	if err = cmp.Or(err, capture.Wait()); err != nil || !strings.Contains(string(report), "36 of 36 ok") {
		t.Fatalf("the capture: %v\n%s", err, report)
	}

	shell("probe fit --target mock --profile direct --simulate --seed 1 --max-rate 60 --out gateway.yaml", "Wrote")
	shell("probe tune --traffic app --profile gateway.yaml --seed 1 --require 'iterations.p95<2s' --json >tuned", "")
	var tuning struct{ Code, Command string }
	if err := json.Unmarshal([]byte(shell("cat tuned", "")), &tuning); err != nil || tuning.Code == "" {
		t.Fatalf("%v: tune gave %+v", err, tuning)
	}
	shell(tuning.Command+" --simulate", "Varying batch-window: app")
}

func TestArchiveRunsAnywhere(t *testing.T) {
	needs(t, "sh", "tar")
	script, err := filepath.Abs("scripts/release")
	if err != nil {
		t.Fatal(err)
	}
	dir, platform := t.TempDir(), runtime.GOOS+"-"+runtime.GOARCH
	commands := strings.NewReplacer("scripts/release", `"$0"`, "linux/amd64", runtime.GOOS+"/"+runtime.GOARCH,
		"linux-amd64", platform).Replace(shellBlock(t, "docs/install.md", "scripts/release"))
	// A plain build finds its packages compiled already. In CI, every build has a release's flags.
	outputIn(t, dir, "env", "BUILD=go build", "VERSION=v9.8.7", "DIST=dist", "sh", "-ec", commands, script)
	checkInstalled(t, filepath.Join(dir, "dist", "probe-v9.8.7-"+platform), "probe version v9.8.7\n")
}

// TestInstallFromAGitURL sees only what is committed.
func TestInstallFromAGitURL(t *testing.T) {
	needs(t, "sh", "git")
	_, err := os.Stat(".git")
	need.NoError(t, err)
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	clone, bin := t.TempDir(), t.TempDir()
	outputIn(t, clone, "git", "clone", "--depth=1", "--no-tags", "file://"+root, ".")
	commit := outputIn(t, clone, "git", "rev-parse", "HEAD")[:12]
	flags := strings.TrimSpace(outputIn(t, clone, "go", "env", "GOFLAGS")) + " -buildvcs=true"
	firstRun, _, _ := strings.Cut(shellBlock(t, "README.md", "go run"), "go test") // which would never end here
	// In a new folder the module's own packages compile again, which is quicker with no collector and no DWARF.
	flags += " -gcflags=./...=-dwarf=false -ldflags=-s"
	outputIn(t, clone, "env", "GOBIN="+bin, "PATH="+bin+":"+os.Getenv("PATH"), "GOFLAGS="+flags, "GOGC=off",
		"sh", "-ec", shellBlock(t, "docs/install.md", "go install")+firstRun)
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}
	checkInstalled(t, bin, commit)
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
	outputIn(t, dir, "go", "mod", "edit", "-require=github.com/jevprobe/probe@v0.0.0",
		"-replace=github.com/jevprobe/probe="+root)
	out := outputIn(t, dir, "go", "run", "-mod=mod", ".")
	if !strings.HasSuffix(out, "50 calls ok, 50 attempts served\n") {
		t.Error(out)
	}
}
