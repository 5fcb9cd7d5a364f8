package study

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"runtime"

	json "github.com/goccy/go-json"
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
	NoPlots  string // why its page is to have none
}

// Locate splits a part's folder into its study's folder and its own name.
func Locate(dir string) (study, name string) {
	if whole, err := filepath.Abs(dir); err == nil {
		dir = whole
	}
	return filepath.Dir(dir), filepath.Base(dir)
}

// WriteFigures writes the JSON file that stands in for a part's record. An empty dir is nowhere.
func WriteFigures[F any](dir, name string, figures F) error {
	if dir == "" {
		return nil
	}
	return results.WriteFile(dir, name, func(w io.Writer) error { return json.NewEncoder(w).Encode(figures) })
}

// WriteParts writes the parts' pages below dir, unless that is empty.
func WriteParts(dir string, parts []Part) error {
	if dir == "" {
		return nil
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, part := range parts {
		group.Go(func() error {
			return results.WriteFile(filepath.Join(dir, part.Dir), results.ReportFile, part.page(true))
		})
	}
	return group.Wait()
}

// WriteAlone writes a part's summary and page to dir, and returns dir if they are there.
// linked says that the study's page is in the folder above.
func (p Part) WriteAlone(dir string, linked bool) (string, error) {
	summary := func(w io.Writer) error { return reports.WriteJSON(w, p.Summary) }
	return results.WriteReports(dir, summary, p.page(linked))
}

// page takes the one that the study drew, where it cannot be drawn again.
func (p Part) page(linked bool) func(io.Writer) error {
	return func(w io.Writer) error {
		s := *p.Summary
		s.Part.Name, s.Part.Linked, s.Part.NoPlots = p.Name, linked, p.NoPlots
		if p.StoredIn != "" {
			if page, err := os.ReadFile(filepath.Join(p.StoredIn, results.ReportFile)); err == nil && linked {
				_, err = w.Write(page)
				return err
			}
			s.Part.NoPlots = cmp.Or(p.NoPlots, "This page has no plots, because only the run's figures were stored.")
		}
		return html.Write(w, &s)
	}
}
