// Package fasttest speeds up tests that simulate much on a small heap, where collecting takes a quarter of the time.
package fasttest

import (
	"flag"
	"runtime/debug"
	"testing"
)

// Main runs the tests with fewer collections. Benchmarks keep the default.
func Main(m *testing.M) {
	flag.Parse()
	if flag.Lookup("test.bench").Value.String() == "" {
		debug.SetGCPercent(800)
	}
	m.Run()
}
