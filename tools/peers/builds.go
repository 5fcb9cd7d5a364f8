//go:build linux

package main

import (
	"bytes"
	"math"
	"os"
	"slices"
	"time"
)

// inClone runs a command on both cores, in a clone whose build cache starts empty.
// Go gets its default flags, whatever the user has set.
func (b *bench) inClone(t *tool, line string) usage {
	p := b.prepare(b.bothCores, line)
	p.Dir = b.path(t.program + "-source")
	p.Env = append(os.Environ(), "GOCACHE="+p.Dir+"-cache", "GOFLAGS=-mod=readonly", "CI=")
	return p.start().wait()
}

// build replaces a tool's program with that of a commit, and gives the seconds that compiling took.
func (b *bench) build(t *tool, commit string) float64 {
	b.run(b.bothCores, "git clone -q repository "+t.program+"-source")
	b.inClone(t, "git checkout -q "+commit)
	b.inClone(t, "go mod download")
	return b.inClone(t, "go build -o ../"+t.program+" ./cmd/probe").wall.Seconds()
}

// withRelease adds the release to some tools, and builds it if it is not there yet.
func (b *bench) withRelease(tools ...*tool) []*tool {
	if _, err := os.Stat(b.path(released.program)); err != nil {
		b.build(released, b.release)
	}
	return append(slices.Clip(tools), released)
}

// builds times what a newcomer waits for. It sees only what is committed.
func (b *bench) builds() {
	// A failing test voids only its own figure. The release cannot be mended, so its time stands.
	seconds := func(t *tool, line string) float64 {
		began := time.Now()
		if !b.succeeds(t.name, func() { b.inClone(t, line) }) && t == probe {
			return math.NaN()
		}
		return time.Since(began).Seconds()
	}
	commits := map[*tool]string{probe: "HEAD", released: b.release}
	b.print(table{
		title: "Builds and tests", columns: []string{"build, s", "tests, s", "benchmarks, s", "outside packages"},
		rounds: 1,
		rows: rows([]*tool{probe, released}, load{}, func(t *tool) []float64 {
			build, tests, benchmarks := b.build(t, commits[t]), seconds(t, "go test ./..."), math.NaN()
			if t == probe { // the release's take over 20 minutes
				benchmarks = seconds(t, "go test -bench .")
			}
			// Only a package from another module has a version.
			list := b.inClone(t, "go list -deps -json=Module ./harness").stdout
			return []float64{build, tests, benchmarks, float64(bytes.Count(list, []byte(`"Version":`)))}
		}),
		goals: []goal{
			{what: "building `cmd/probe` on an empty cache, s", against: released.name, must: 1, aim: 0.7},
			{what: "`go test ./...` after that, s", column: 1, against: released.name, must: 0.6, aim: 0.4},
			{what: "`go test -bench .` after that, s", column: 2, must: 60, aim: 20, absolute: true},
			{what: "outside packages that `harness` compiles", column: 3, against: released.name, must: 240, aim: 200,
				absolute: true},
		},
	})
}
