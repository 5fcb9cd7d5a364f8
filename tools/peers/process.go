//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// A process is a program that was started on given cores.
type process struct {
	cmd            *exec.Cmd
	cancel         func()
	began          time.Time
	stdout, stderr bytes.Buffer
}

// usage is what a process cost, from its start to its exit.
type usage struct {
	wall, user, cpu time.Duration
	stdout          []byte
}

// prepare takes a command line whose arguments hold no spaces.
func (b *bench) prepare(cores, line string) *process {
	// a server lasts for all rounds
	ctx, cancel := context.WithTimeout(b.ctx, time.Duration(b.rounds)*(time.Minute+20*b.duration))
	p := &process{cancel: cancel, cmd: exec.CommandContext(ctx, "taskset",
		append([]string{"-c", cores}, strings.Fields(line)...)...), began: time.Now()}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = b.dir, &p.stdout, &p.stderr
	return p
}

func (b *bench) start(cores, line string) (*process, error) {
	p := b.prepare(cores, line)
	return p, p.cmd.Start()
}

func (p *process) wait() (usage, error) {
	defer p.cancel()
	if err := p.cmd.Wait(); err != nil {
		return usage{}, fmt.Errorf("%s: %w\n%s%s", p.cmd, err, &p.stdout, &p.stderr)
	}
	state := p.cmd.ProcessState
	return usage{time.Since(p.began), state.UserTime(), state.UserTime() + state.SystemTime(), p.stdout.Bytes()}, nil
}

func (p *process) stop() (usage, error) {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // wait tells of an earlier end
	return p.wait()
}

func (b *bench) run(cores, line string) (usage, error) {
	p, err := b.start(cores, line)
	if err != nil {
		return usage{}, err
	}
	return p.wait()
}

// peak runs a command line and returns its largest resident size in bytes.
// The one in rusage will not do: it is never below the parent's.
func (b *bench) peak(cores, line string) (float64, error) {
	p, err := b.start(cores, line)
	if err != nil {
		return 0, err
	}
	var kiB float64
	for ; ; time.Sleep(2 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
		_, rest, alive := strings.Cut(string(status), "VmHWM:")
		if !alive {
			_, err := p.wait()
			return kiB * 1024, err
		}
		_, _ = fmt.Sscan(rest, &kiB)
	}
}

// results empties the folder that the tools write to, and returns its name.
func (b *bench) results() string {
	const name = "results"
	// A failure shows when a tool writes there.
	_ = os.RemoveAll(b.path(name))
	_ = os.Mkdir(b.path(name), 0o700)
	return name
}
