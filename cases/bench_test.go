package cases_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jevprobe/probe/cases"
)

// BenchmarkLoad shows that the time for a case does not grow with the number of cases.
func BenchmarkLoad(b *testing.B) {
	for _, format := range []struct{ name, head, row string }{
		{"jsonl", "", `{"id":"t-%d","state":{"text":"Order %[1]d came late","sum":12.5},"labels":{"refund":true,"owner":"billing","anger":%d}}` + "\n"},
		{"csv", "id,text,sum,refund,owner,anger\n", "t-%d,Order %[1]d came late,12.5,TRUE,billing,%d\n"},
	} {
		for _, n := range []int{10_000, 100_000, 1_000_000} {
			b.Run(fmt.Sprintf("format=%s/cases=%d", format.name, n), func(b *testing.B) {
				var text strings.Builder
				text.WriteString(format.head)
				for i := range n {
					fmt.Fprintf(&text, format.row, i, i%3)
				}
				dir := b.TempDir()
				o := cases.Options{
					Cases:     write(b, filepath.Join(dir, "c."+format.name), text.String()),
					Questions: write(b, filepath.Join(dir, "q.yaml"), questions),
				}
				b.ReportAllocs()
				for b.Loop() {
					if set, err := cases.Load(o, nil); err != nil || len(set.Cases) != n {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/case")
			})
		}
	}
}
