//go:build linux

// Peers measures probe beside vegeta, k6, bombardier and wrk, on loopback, and
// prints Markdown tables. Servers run on one core and the tool under test on
// another. Tools take turns within each round. See docs/performance.md.
package main

import (
	"context"
	"fmt"
	"log"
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
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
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
		log.Fatal("want --rounds of 1 or more, a --duration in whole seconds, and no arguments")
	}
	for _, name := range *only {
		if !slices.Contains(names, name) {
			log.Fatalf("--only %s: the topics are %v", name, names)
		}
	}
	opened := b.succeeds("preparing", func() { b.open(*wanted) })
	for _, t := range topics {
		if opened && slices.Contains(*only, t.name) && ctx.Err() == nil {
			b.succeeds(t.name, func() { t.measure(b) })
		}
	}
	b.printTargets()
	stop()
	_ = os.RemoveAll(b.dir)
	if b.failed {
		log.Fatal("some figures are missing, for the failures above")
	}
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
