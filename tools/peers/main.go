//go:build linux

// Peers measures probe beside vegeta, k6, bombardier and wrk, on loopback, and
// prints Markdown tables. Servers run on one core and the tool under test on
// another. Tools take turns within each round. See docs/performance.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/pflag"
)

// The topics, in the order in which they are measured.
var topics = []struct {
	name    string
	measure func(*bench)
}{
	{"builds", (*bench).builds},
	{"cpu", (*bench).cpu},
	{"tls", (*bench).tls},
	{"lateness", (*bench).lateness},
	{"burst", (*bench).burst},
	{"accuracy", (*bench).accuracy},
	{"memory", (*bench).memory},
	{"mock", (*bench).mock},
	{"proxy", (*bench).proxy},
	{"report", (*bench).report},
	{"simulate", (*bench).simulate},
	{"studies", (*bench).studies},
	{"tune", (*bench).tune},
	{"wide", (*bench).wide},
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := measure(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "peers:", err)
		os.Exit(1)
	}
}

func measure(ctx context.Context) error {
	var names []string
	for _, t := range topics {
		names = append(names, t.name)
	}
	b := &bench{ctx: ctx, out: os.Stdout}
	pflag.IntVar(&b.rounds, "rounds", 3, "measure everything this many times")
	pflag.DurationVar(&b.duration, "duration", 3*time.Second, "the length of a timed run, in whole seconds")
	pflag.StringVar(&b.release, "released", "6684030", "the commit to measure against")
	pflag.BoolVar(&b.onlyTargets, "targets", false, "measure only what the table of targets needs")
	only := pflag.StringSlice("only", names, "the topics to measure")
	wanted := pflag.StringSlice("peers", slices.Sorted(maps.Keys(peers)), "the tools to measure beside probe")
	pflag.Parse()
	wholeSeconds := b.duration > 0 && b.duration%time.Second == 0
	if b.rounds < 1 || !wholeSeconds || pflag.NArg() > 0 {
		return errors.New("want --rounds of 1 or more, a --duration in whole seconds, and no arguments")
	}
	for _, name := range *only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("--only %s: the topics are %v", name, names)
		}
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	opened := b.succeeds("preparing", func() { b.open(*wanted) })
	for _, t := range topics {
		if opened && slices.Contains(*only, t.name) && ctx.Err() == nil {
			b.succeeds(t.name, func() { t.measure(b) })
		}
	}
	b.printTargets()
	if b.failed {
		return errors.New("some figures are missing, for the failures above")
	}
	return nil
}

// succeeds prints the failure that ends a step. Deferred calls have stopped its servers.
func (b *bench) succeeds(name string, step func()) bool {
	defer func() {
		if failure := recover(); failure != nil {
			b.failed = true
			fmt.Fprintf(b.out, "```text\n%s: %v\n```\n\n", name, failure)
		}
	}()
	step()
	return true
}
