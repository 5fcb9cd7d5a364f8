package study

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/html"
)

// A Part is a variant, a step or a candidate. It has a page of its own, in a folder just below its study's.
type Part struct {
	Dir     string // that folder's name
	Name    string
	Summary *reports.Summary
	// StoredIn is the folder that the figures were read from, if it has no record to draw the plots from.
	StoredIn string
}

// Locate splits a part's folder into its study's folder and its own name.
func Locate(dir string) (study, name string) {
	if whole, err := filepath.Abs(dir); err == nil {
		dir = whole
	}
	return filepath.Dir(dir), filepath.Base(dir)
}

// WriteParts writes the parts' pages below dir, unless that is empty.
// Once they have taken room bytes, if that is not 0, the rest have no plots.
func WriteParts(dir string, parts []Part, room int) error {
	if dir == "" {
		return nil
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	if room > 0 {
		group.SetLimit(1) // so that the same pages have plots every time
	}
	var taken atomic.Int64
	for _, part := range parts {
		group.Go(func() error {
			page, err := part.page(true, room > 0 && taken.Load() >= int64(room))
			if err != nil {
				return err
			}
			taken.Add(int64(len(page)))
			return results.WriteFile(filepath.Join(dir, part.Dir), results.ReportFile, contentsOf(page))
		})
	}
	return group.Wait()
}

// WriteAlone writes a part's summary and page to dir, and returns dir if they are there.
// linked says that the study's page is in the folder above.
func (p Part) WriteAlone(dir string, linked bool) (string, error) {
	page, err := p.page(linked, false)
	if err != nil {
		return "", err
	}
	summary := func(w io.Writer) error { return reports.WriteJSON(w, p.Summary) }
	return results.WriteReports(dir, summary, contentsOf(page))
}

// page takes the one that the study drew, where it cannot be drawn again.
func (p Part) page(linked, cramped bool) ([]byte, error) {
	s := *p.Summary
	s.Part.Name, s.Part.Linked = p.Name, linked
	if cramped {
		s.Part.NoPlots = "This page has no plots, to keep the study's folder small."
	}
	if p.StoredIn != "" {
		if page, err := os.ReadFile(filepath.Join(p.StoredIn, results.ReportFile)); err == nil && linked {
			return page, nil
		}
		s.Part.NoPlots = cmp.Or(s.Part.NoPlots, "This page has no plots, because only the run's figures were stored.")
	}
	var page bytes.Buffer
	err := html.Write(&page, &s)
	return page.Bytes(), err
}

func contentsOf(page []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(page)
		return err
	}
}
