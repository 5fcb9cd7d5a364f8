//go:build unix

package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"github.com/jevprobe/probe/harness"
)

// probe is the program, which TestMain has put on the path.
func probe(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "probe", args...)
	cmd.Dir = t.TempDir()
	return cmd
}

// startOnTerminal starts a run and returns once its progress bar has shown the text.
func startOnTerminal(t *testing.T, cmd *exec.Cmd, text string) {
	t.Helper()
	terminal, tty, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { terminal.Close() })
	cmd.Stderr = tty
	err = cmd.Start()
	tty.Close()
	if err != nil {
		t.Fatal(err)
	}
	for screen := bufio.NewReader(terminal); ; {
		line, err := screen.ReadString('\r')
		if err != nil {
			t.Fatalf("the bar never showed %q: %v", text, err)
		}
		if strings.Contains(line, text) {
			break
		}
	}
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
}

func TestInterruptOnATerminalStillReports(t *testing.T) {
	t.Parallel()
	cmd := probe(t, "--rate", "100", "--duration", "1m", "--latency", "1ms", "--fail-rate", "0", "--out", "run")
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	startOnTerminal(t, cmd, " 1s ")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 130 || !strings.Contains(stdout.String(), "interrupted") {
		t.Errorf("%v, with output:\n%s", cmd.ProcessState, &stdout)
	}
	if _, err := os.Stat(filepath.Join(cmd.Dir, "run", "report.html")); err != nil {
		t.Error(err)
	}
}

func TestStudiesShowTheTimeLeftOnATerminal(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{
		{"fit", "--target", "mock", "--max-rate", "10"},
		{"compare", "--rate", "10", "--duration", "1s", "--latency", "1ms", "--fail-rate", "0"},
	} {
		t.Run(args[0], func(t *testing.T) {
			t.Parallel()
			cmd := probe(t, args...)
			startOnTerminal(t, cmd, " left ")
			_ = cmd.Process.Kill()
			_ = cmd.Wait()
		})
	}
}

func TestKilledRunKeepsAllButItsLastSecond(t *testing.T) {
	cmd := probe(t, "--rate", "500", "--duration", "1m", "--latency", "100ms", "--fail-rate", "0", "--out", "run")
	startOnTerminal(t, cmd, " 3s ") // from 2.5 s on
	if err := cmd.Process.Signal(syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Wait()
	result, err := harness.Report(harness.ReportOptions{}, filepath.Join(cmd.Dir, "run"))
	if !errors.Is(err, harness.ErrUnfinished) {
		t.Fatal(err)
	}
	// 1,200 calls were to end by 2.5 s.
	if s := result.Summary; s.Calls.OK < 1200-500 || s.Calls.Unfinished == 0 || s.Complete || !strings.Contains(strings.Join(s.Warnings, " "), "cut short") {
		t.Errorf("calls %+v, warnings %q", s.Calls, s.Warnings)
	}
}

func TestTargetThatIsDownExits3(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listener.Close()
	cmd := probe(t, "-n", "3", "--retry", "none", "--target", "http://"+listener.Addr().String()+"/v1/evaluate")
	out, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != 3 || !bytes.Contains(out, []byte("no call succeeded")) || !bytes.Contains(out, []byte("unreachable")) {
		t.Errorf("%v, with output:\n%s", cmd.ProcessState, out)
	}
}

// limited runs the program under a shell's ulimit.
func limited(t *testing.T, limit, args string) (*exec.Cmd, string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-c", "ulimit "+limit+" && exec probe "+args)
	cmd.Dir = t.TempDir()
	out, _ := cmd.CombinedOutput()
	return cmd, string(out)
}

func TestFullDiskStopsTheRunAndKeepsWhatWasWritten(t *testing.T) {
	cmd, out := limited(t, "-f 200", "--simulate --rate 100 --duration 24h --out run")
	if cmd.ProcessState.ExitCode() != 3 || !strings.Contains(out, "cannot be written") {
		t.Fatalf("%v, with output:\n%s", cmd.ProcessState, out)
	}
	result, err := harness.Report(harness.ReportOptions{}, filepath.Join(cmd.Dir, "run"))
	if !errors.Is(err, harness.ErrUnfinished) || result.Summary.Calls.OK == 0 || result.Summary.Complete {
		t.Errorf("%+v, %v", result, err)
	}
}

func TestBurstBeyondTheDescriptorLimitIsRefused(t *testing.T) {
	if cmd, out := limited(t, "-n 100", "-n 200"); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(out, "use -c 34 or less") {
		t.Errorf("%v, with output:\n%s", cmd.ProcessState, out)
	}
}

func TestMockOutOfDescriptorsIsNotTheTargetsFault(t *testing.T) {
	t.Parallel()
	_, out := limited(t, "-n 100", "--rate 100000 -n 200 --latency 2s --fail-rate 0 --retry none --json")
	// 34 connections fit. More would leave the mock unable to accept them, and look like its slowness.
	for _, want := range []string{`"200": 34`, `"generator": 166`, "ulimit -n"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %s in:\n%s", want, out)
		}
	}
}
