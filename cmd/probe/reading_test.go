//go:build unix

package main

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestASignalEndsTheReadingOfCases(t *testing.T) {
	for _, command := range []string{"run", "compare", "capacity"} {
		pipe := filepath.Join(t.TempDir(), "cases")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		cmd := probe(t, command, "--cases", pipe, "--simulate", "--require", "calls.p95<1s")
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		writer, err := os.OpenFile(pipe, os.O_WRONLY, 0) // it returns once probe is reading
		if err != nil {
			t.Fatal(err)
		}
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		_ = cmd.Wait()
		writer.Close()
		if cmd.ProcessState.ExitCode() != exitInterrupted {
			t.Errorf("%s: %v", command, cmd.ProcessState)
		}
	}
}
