package casefile_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
)

type format struct{ name, head, row string }

var (
	jsonLines = format{"jsonl", "", `{"id":"t-%d","state":{"text":"Order %[1]d came late","sum":12.5},"labels":{"refund":true,"owner":"billing","anger":%d}}` + "\n"}
	table     = format{"csv", "id,text,sum,refund,owner,anger\n", "t-%d,Order %[1]d came late,12.5,TRUE,billing,%d\n"}
)

// scale times work on files of growing size. The time for a case should not grow with them.
func scale(b *testing.B, f format, work func(b *testing.B, o cases.Options) (done int)) {
	for _, n := range []int{10_000, 100_000, 1_000_000} {
		b.Run(fmt.Sprintf("format=%s/cases=%d", f.name, n), func(b *testing.B) {
			var text strings.Builder
			text.WriteString(f.head)
			for i := range n {
				fmt.Fprintf(&text, f.row, i, i%3)
			}
			dir := b.TempDir()
			o := cases.Options{
				Cases:     write(b, filepath.Join(dir, "c."+f.name), text.String()),
				Questions: write(b, filepath.Join(dir, "q.yaml"), questions),
			}
			b.ReportAllocs()
			for b.Loop() {
				if done := work(b, o); done != n {
					b.Fatalf("%d cases, want %d", done, n)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/case")
		})
	}
}

func BenchmarkLoad(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for _, f := range []format{jsonLines, table} {
		scale(b, f, func(b *testing.B, o cases.Options) int {
			set, err := casefile.Load(o, nil)
			if err != nil {
				b.Fatal(err)
			}
			return len(set.Cases)
		})
	}
}

// BenchmarkLoadAndRun goes on to ask every case once, in a simulation, and to score the answers.
func BenchmarkLoadAndRun(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	scale(b, jsonLines, func(b *testing.B, o cases.Options) int {
		result, err := harness.Run(b.Context(), harness.Config{Scenario: scenarios.Options{Cases: o}, Simulate: true})
		if err != nil {
			b.Fatal(err)
		}
		return int(result.Summary.Quality["anger"].Cases)
	})
}
