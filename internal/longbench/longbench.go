// Package longbench keeps long benchmarks out of a plain "go test -bench .".
package longbench

import (
	"flag"
	"regexp"
	"strings"
	"testing"
)

// SkipUnlessNamed skips a benchmark that -bench chose only by choosing them all.
func SkipUnlessNamed(b *testing.B) {
	b.Helper()
	pattern, _, _ := strings.Cut(flag.Lookup("test.bench").Value.String(), "/")
	all, _ := regexp.MatchString(pattern, "Benchmark_")
	if all {
		b.Skipf("it is long, so ask for it by name: -bench %s", strings.TrimPrefix(b.Name(), "Benchmark"))
	}
}
