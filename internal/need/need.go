// Package need skips a test that lacks a program. Under CI=true it fails the test instead.
package need

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// NoError takes an error that says what is missing.
func NoError(tb testing.TB, err error) {
	tb.Helper()
	if err == nil {
		return
	}
	if os.Getenv("CI") == "true" {
		tb.Fatal(err)
	}
	tb.Skip(err)
}

// Program gives the path of a program.
func Program(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	NoError(tb, err)
	return path
}

// File asks for a file that a script in .ci installs.
func File(tb testing.TB, path, script string) {
	tb.Helper()
	if _, err := os.Stat(path); err != nil {
		NoError(tb, fmt.Errorf("run %s first: %w", script, err))
	}
}

// SDKs asks for Node.js, and for the real SDKs in their folder.
func SDKs(tb testing.TB, folder string) {
	tb.Helper()
	Program(tb, "node")
	File(tb, filepath.Join(folder, "node_modules"), ".ci/sdks")
}
