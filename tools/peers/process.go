//go:build linux

package main

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/must"
)

// A process is a program on given cores.
type process struct {
	*exec.Cmd
	cancel         func()
	began          time.Time
	stdout, stderr bytes.Buffer
}

// usage is what a process cost, from its start to its exit.
type usage struct {
	wall, user, cpu time.Duration
	stdout          []byte
}

// A summary is what the measurements read of probe's --json.
type summary struct {
	Wall  float64 `json:"wall_ms"`
	Calls struct {
		Total   float64
		Latency struct{ P50 float64 } `json:"latency_ms"`
	}
	Steps []struct{ Summary summary }
}

func (u usage) summary() (s summary) {
	must.Do(json.Unmarshal(u.stdout, &s))
	return s
}

// prepare takes a command line whose arguments hold no spaces.
func (b *bench) prepare(cores, line string) *process {
	// A server lasts for all rounds, and the release's tests for minutes.
	ctx, cancel := context.WithTimeout(b.ctx, 10*time.Minute+time.Duration(b.rounds)*20*b.duration)
	cmd := exec.CommandContext(ctx, "taskset", strings.Fields("-c "+cores+" "+line)...)
	p := &process{Cmd: cmd, cancel: cancel, began: time.Now()}
	p.Dir, p.Stdout, p.Stderr = b.dir, &p.stdout, &p.stderr
	return p
}

func (p *process) start() *process {
	must.Do(p.Start())
	return p
}

func (p *process) wait() usage {
	defer p.cancel()
	if err := p.Wait(); err != nil {
		must.Do(fmt.Errorf("%s: %w\n%s%s", p.Cmd, err, &p.stdout, &p.stderr))
	}
	state := p.ProcessState
	return usage{time.Since(p.began), state.UserTime(), state.UserTime() + state.SystemTime(), p.stdout.Bytes()}
}

func (b *bench) run(cores, line string) usage { return b.prepare(cores, line).start().wait() }

// serve keeps a server up on a core for as long as use runs, and gives what it cost.
func (b *bench) serve(core, line, address string, use func()) usage {
	p := b.prepare(core, line).start()
	defer p.cancel()
	for time.Since(p.began) < 10*time.Second {
		conn, err := net.Dial("tcp", address)
		if err == nil {
			conn.Close()
			use()
			_ = p.Process.Signal(syscall.SIGTERM) // wait tells of an earlier end
			return p.wait()
		}
		time.Sleep(10 * time.Millisecond)
	}
	p.cancel()
	return p.wait() // which fails, with the server's words
}

func freeAddress() string {
	listener := must.Get(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return listener.Addr().String()
}

// peak runs a command line on the tools' core and returns its largest resident size in MB.
// The one in rusage will not do: it is never below the parent's.
func (b *bench) peak(line string) float64 {
	p := b.prepare(b.toolCore, line).start()
	var kiB float64
	for ; ; time.Sleep(2 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Process.Pid))
		_, rest, alive := strings.Cut(string(status), "VmHWM:")
		if !alive {
			p.wait()
			return kiB * 1024 / 1e6
		}
		_, _ = fmt.Sscan(rest, &kiB)
	}
}
