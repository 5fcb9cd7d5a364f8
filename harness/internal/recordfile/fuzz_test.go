package recordfile

import (
	"bytes"
	"os"
	"testing"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// FuzzReader wants whatever the reader lets through to be safe to report on.
func FuzzReader(f *testing.F) {
	sample, err := os.ReadFile("../../../cmd/probe/testdata/stored/v1/run/record.jsonl")
	if err != nil {
		f.Fatal(err)
	}
	lines := bytes.SplitAfter(sample, []byte("\n"))
	for i := 1; i < len(lines); i += 6 {
		f.Add(lines[0], bytes.Join(lines[i:min(i+6, len(lines))], nil))
	}
	f.Fuzz(func(t *testing.T, first, rest []byte) {
		r, err := NewReader(bytes.NewReader(bytes.Join([][]byte{first, rest}, nil)), "fuzz")
		if err != nil {
			return
		}
		fold := reports.NewFold()
		for e := (record.Event{Run: r.Run}); err == nil; e, err = r.Next() {
			fold.Add(e)
		}
		var out bytes.Buffer
		s := fold.Summary()
		if err := reports.WriteJSON(&out, s); err != nil {
			t.Error(err)
		}
		if err := reports.WriteText(&out, s); err != nil {
			t.Error(err)
		}
	})
}
