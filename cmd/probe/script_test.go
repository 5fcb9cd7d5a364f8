package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/jevprobe/probe/internal/must"
)

var update = flag.Bool("update", false, "rewrite the files that scripts compare with")

func TestMain(m *testing.M) {
	// Many tests wait in real time, so one for each core leaves cores idle. A -parallel flag still wins.
	testing.Init()
	must.Do(flag.Set("test.parallel", strconv.Itoa(3*runtime.GOMAXPROCS(0))))
	testscript.Main(m, map[string]func(){"probe": main})
}

// scriptCommands are what scripts can use beyond testscript's own. A test file adds to them in its init.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){"exits": exits}

// TestScripts runs the program as a user does. In a script, $ROOT is the
// repository, and [exists:PATH] tests for a path from there.
func TestScripts(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Cmds:          scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			// The race detector otherwise waits a second at every exit.
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return nil
		},
		Condition: func(condition string) (bool, error) {
			path, ok := strings.CutPrefix(condition, "exists:")
			if !ok {
				return false, errors.New("unknown condition")
			}
			_, err := os.Stat(filepath.Join(root, path))
			return err == nil, nil
		},
	})
}

// exits CODE PROGRAM ARG... runs a program and wants that exit code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}
