// Package mocktest starts the mock gateway inside a Go test.
package mocktest

import (
	"testing"

	"github.com/jevprobe/probe/mockgateway"
)

// Start serves the mock on a free loopback port until the test ends. The seed
// is fixed, so the same requests in the same order fare the same. The profile
// is "direct" unless o names one, and the truth may be nil.
func Start(tb testing.TB, o mockgateway.Options, truth mockgateway.Truth) *mockgateway.Server {
	tb.Helper()
	p, err := o.Resolve("")
	if err != nil {
		tb.Fatal(err)
	}
	s, err := mockgateway.Listen("127.0.0.1:0", p, 1, truth)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(s.Close)
	return s
}
