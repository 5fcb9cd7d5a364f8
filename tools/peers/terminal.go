//go:build linux

package main

import (
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/creack/pty"
)

// runOnTerminal runs probe as someone who follows a run would: on a terminal, so that
// it draws its progress, and with its metrics scraped every second.
func (b *bench) runOnTerminal(line string) (usage, error) {
	var address string
	if err := freeAddresses(&address); err != nil {
		return usage{}, err
	}
	screen, terminal, err := pty.Open()
	if err != nil {
		return usage{}, err
	}
	defer screen.Close()
	defer terminal.Close()
	go func() { _, _ = io.Copy(io.Discard, screen) }() // it ends with the terminal

	p := b.prepare(b.toolCore, line+" --metrics "+address)
	p.cmd.Stderr = terminal
	if err := p.cmd.Start(); err != nil {
		return usage{}, err
	}
	var scrapeErr error
	for pause := time.Second / 2; scrapeErr == nil && time.Since(p.began)+pause < b.duration; pause = time.Second {
		time.Sleep(pause)
		scrapeErr = scrape(address)
	}
	u, err := p.wait()
	return u, errors.Join(err, scrapeErr)
}

func scrape(address string) error {
	response, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
