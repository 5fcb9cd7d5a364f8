//go:build linux

package main

import (
	"io"
	"time"

	"github.com/creack/pty"

	"github.com/jevprobe/probe/internal/must"
)

var probeOnTerminal = probeWith("probe with its progress bar and `--metrics`", "")

// runOnTerminal runs probe as someone who follows a run would: on a terminal, so that
// it draws its progress, and with its metrics scraped every second.
func (b *bench) runOnTerminal(line string) usage {
	screen, terminal, err := pty.Open()
	must.Do(err)
	defer screen.Close()
	defer terminal.Close()
	go func() { _, _ = io.Copy(io.Discard, screen) }() // it ends with the terminal

	address := freeAddress()
	p := b.prepare(b.toolCore, line+" --metrics "+address)
	defer p.cancel()
	p.Stderr = terminal
	p.start()
	for pause := time.Second / 2; time.Since(p.began)+pause < b.duration; pause = time.Second {
		time.Sleep(pause)
		get(address + "/metrics")
	}
	return p.wait()
}
