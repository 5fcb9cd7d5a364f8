//go:build linux

package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/tools/canned"
)

// A bench is what all the measurements share. Every program runs in dir, which has a link to the repository.
type bench struct {
	ctx         context.Context
	out         io.Writer
	rounds      int
	duration    time.Duration
	release     string // a commit
	onlyTargets bool

	dir                             string
	serverCore, toolCore, bothCores string
	tools                           []*tool // probe, and the peers that are installed
	parity, tribunal                canned.Exchange
	targets                         [][]string // the rows of the last table
	failed                          bool
}

func (b *bench) open(wanted []string) {
	b.tools = []*tool{probe}
	for _, name := range wanted {
		if peers[name] == nil {
			must.Do(fmt.Errorf("--peers %s: there is no such peer", name))
		}
		if b.installed(name) {
			b.tools = append(b.tools, peers[name])
		}
	}
	b.dir = must.Get(os.MkdirTemp("", "peers"))
	root := must.Get(exec.CommandContext(b.ctx, "go", "list", "-m", "-f", "{{.Dir}}").Output())
	must.Do(os.Symlink(strings.TrimSpace(string(root)), b.path("repository")))
	b.pin()
	b.run(b.bothCores, "go build -C repository -o "+b.path("probe")+" ./cmd/probe")
	b.parity = canned.Record(b.ctx, "parity")
	b.tribunal = canned.Record(b.ctx, "tribunal")
	b.write("body.json", string(b.parity.Request))
	b.write("k6.js", k6Script)
	b.write("wrk.lua", wrkScript)
}

// installed says so when a program is not.
func (b *bench) installed(name string) bool {
	_, err := exec.LookPath(name)
	if err != nil {
		fmt.Fprintf(b.out, "Skipping %s, which is not on PATH.\n\n", name)
	}
	return err == nil
}

// pin keeps this process, which is a server too, off the tools' core.
func (b *bench) pin() {
	var allowed unix.CPUSet
	must.Do(unix.SchedGetaffinity(0, &allowed))
	if allowed.Count() < 2 {
		panic("two cores are needed: one for the server and one for the tool")
	}
	for core := 0; b.toolCore == ""; core++ {
		if allowed.IsSet(core) {
			b.toolCore, b.serverCore = b.serverCore, strconv.Itoa(core)
		}
	}
	b.bothCores = b.toolCore + "," + b.serverCore
	runtime.GOMAXPROCS(1)
	must.Do(exec.CommandContext(b.ctx, "taskset", "-apc", b.serverCore, strconv.Itoa(os.Getpid())).Run())
}

func (b *bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b *bench) write(name, text string) { must.Do(os.WriteFile(b.path(name), []byte(text), 0o600)) }

// results empties the folder that the tools write to, and returns its name.
func (b *bench) results() string {
	const name = "results"
	must.Do(os.RemoveAll(b.path(name)))
	must.Do(os.Mkdir(b.path(name), 0o700))
	return name
}
