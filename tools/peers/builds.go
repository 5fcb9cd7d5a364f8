//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"
)

// A checkout is a clone of one commit, with a build cache of its own that starts empty.
type checkout struct {
	*bench
	name string
}

func (b *bench) checkOut(name, commit string) (checkout, error) {
	c := checkout{b, name}
	root, err := exec.CommandContext(b.ctx, "git", "rev-parse", "--show-toplevel").Output()
	if err != nil {
		return c, fmt.Errorf("finding the repository: %w", err)
	}
	if err := os.Mkdir(b.path(name), 0o700); err != nil {
		return c, err
	}
	for _, step := range [][]string{
		{"git", "clone", "-q", strings.TrimSpace(string(root)), "."},
		{"git", "checkout", "-q", commit},
		{"go", "mod", "download"},
	} {
		if _, _, err := c.time(step...); err != nil {
			return c, err
		}
	}
	return c, nil
}

// time runs a command on both cores. Go gets its default flags, whatever the user has set.
func (c checkout) time(command ...string) (seconds float64, out string, err error) {
	cmd := exec.CommandContext(c.ctx, "taskset", append([]string{"-c", c.bothCores()}, command...)...)
	cmd.Dir = c.path(c.name)
	cmd.Env = append(os.Environ(), "GOCACHE="+c.path(c.name+"-cache"), "GOFLAGS=-mod=readonly", "CI=")
	began := time.Now()
	text, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%s, in the %s checkout: %w\n%s", strings.Join(command, " "), c.name, err, text)
	}
	return time.Since(began).Seconds(), string(text), err
}

// buildReleased leaves the released program beside probe.
func (b *bench) buildReleased() (c checkout, seconds float64, err error) {
	c, err = b.checkOut("old", b.released)
	if err == nil {
		seconds, _, err = c.time("go", "build", "-o", b.path("released"), "./cmd/probe")
	}
	return c, seconds, err
}

// builds times, once, what a newcomer waits for. It sees only what is committed.
func (b *bench) builds() error {
	old, oldBuild, err1 := b.buildReleased()
	now, err2 := b.checkOut("new", "HEAD")
	build, _, err3 := now.time("go", "build", "-o", os.DevNull, "./cmd/probe")
	if err := errors.Join(err1, err2, err3); err != nil {
		return err
	}
	b.heading("Builds and tests")
	once := func(what, against string, must, aim, ours, theirs float64) {
		b.judge(goal{what, against, must, aim, true}, []float64{ours}, []float64{theirs})
	}
	once("building `cmd/probe` on an empty cache, s", "the release", 1, 0.7, build, oldBuild)

	oldTests, _, err1 := old.time("go", "test", "./...")
	tests, _, err2 := now.time("go", "test", "./...")
	once("`go test ./...` after that, s", "the release", 0.6, 0.4, tests, oldTests)

	benchmarks, _, err3 := now.time("go", "test", "-bench", ".")
	once("`go test -bench .` after that, s", "a minute", 1, 20.0/60, benchmarks, 60)

	const outside = `{{if and .Module (not .Module.Main)}}{{.ImportPath}}{{end}}`
	_, list, err4 := now.time("go", "list", "-deps", "-f", outside, "./harness")
	once("outside packages that `harness` compiles", "the limit", 1, 200.0/240, float64(len(strings.Fields(list))), 240)

	fmt.Fprintln(b.out)
	if err := errors.Join(err1, err2, err3, err4); err != nil {
		fmt.Fprintf(b.out, "Some of those times are of commands that failed:\n\n```text\n%v\n```\n\n", err)
	}
	return b.ctx.Err()
}
