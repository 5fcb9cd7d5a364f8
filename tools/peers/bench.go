//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/tools/canned"
)

// A bench is what all the measurements share. Every program runs in dir.
type bench struct {
	ctx      context.Context
	out      io.Writer
	rounds   int
	duration time.Duration
	released string // a commit

	dir                  string
	serverCore, toolCore string
	tools                []*tool // probe, and the peers that are installed
	parity, tribunal     canned.Exchange
}

func (b *bench) open(wanted []string) (err error) {
	if b.dir, err = os.MkdirTemp("", "peers"); err != nil {
		return err
	}
	b.tools = []*tool{probe}
	for _, name := range wanted {
		if peers[name] == nil {
			return fmt.Errorf("--peers %s: there is no such peer", name)
		}
		if b.installed(name) {
			b.tools = append(b.tools, peers[name])
		}
	}
	if out, err := exec.CommandContext(b.ctx, "go", "build", "-o", b.path("probe"), "github.com/jevprobe/probe/cmd/probe").CombinedOutput(); err != nil {
		return fmt.Errorf("building probe: %w\n%s", err, out)
	}
	if b.parity, err = canned.Record(b.ctx, scenarios.Options{Scenario: "parity"}); err != nil {
		return err
	}
	if b.tribunal, err = canned.Record(b.ctx, scenarios.Options{Scenario: "tribunal"}); err != nil {
		return err
	}
	return errors.Join(b.write(map[string]string{"body.json": string(b.parity.Request), "k6.js": k6Script,
		"wrk.lua": wrkScript}), b.pin())
}

func (b *bench) close() { _ = os.RemoveAll(b.dir) }

// installed says so when a program is not.
func (b *bench) installed(name string) bool {
	_, err := exec.LookPath(name)
	if err != nil {
		fmt.Fprintf(b.out, "Skipping %s, which is not on PATH.\n\n", name)
	}
	return err == nil
}

// pin keeps this process, which is a server too, off the tools' core.
func (b *bench) pin() error {
	var allowed unix.CPUSet
	if err := unix.SchedGetaffinity(0, &allowed); err != nil {
		return err
	}
	if allowed.Count() < 2 {
		return errors.New("two cores are needed: one for the server and one for the tool")
	}
	for core := 0; b.toolCore == ""; core++ {
		if allowed.IsSet(core) {
			b.toolCore, b.serverCore = b.serverCore, strconv.Itoa(core)
		}
	}
	runtime.GOMAXPROCS(1)
	return exec.CommandContext(b.ctx, "taskset", "-apc", b.serverCore, strconv.Itoa(os.Getpid())).Run()
}

func (b *bench) bothCores() string { return b.toolCore + "," + b.serverCore }

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) write(files map[string]string) (err error) {
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(b.path(name), []byte(text), 0o600))
	}
	return err
}
