package harness

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
)

// The manifests, which are written before any traffic and say what a study's folder holds.
const (
	ComparisonFile = "comparison.json"
	CapacityFile   = "capacity.json"
)

// manifestFormat is the version of both manifests, and of the layout of their folders.
const manifestFormat = 1

const maxManifestSize textfile.Size = 1 << 20

func writeManifest[M any](dir, name string, manifest M) error {
	if dir == "" {
		return nil
	}
	if err := checkUnused(dir); err != nil {
		return err
	}
	return writeFile(dir, name, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(manifest)
	})
}

func readManifest[M any](dir, name string) (manifest M, err error) {
	path := filepath.Join(dir, name)
	data, err := textfile.Read(path, maxManifestSize)
	if err != nil {
		return manifest, err
	}
	var head struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(data, &head); err == nil && head.Format != manifestFormat {
		return manifest, fmt.Errorf("%s has format %d, and this probe reads format %d", path, head.Format, manifestFormat)
	}
	if err := json.Unmarshal(data, &manifest); err != nil {
		return manifest, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return manifest, nil
}

// under is a run's folder within a study's, or empty if the study has none.
func under(dir, format string, args ...any) string {
	if dir == "" {
		return ""
	}
	return filepath.Join(dir, filepath.FromSlash(fmt.Sprintf(format, args...)))
}

// readRun folds a stored run, and gives its events to sinks too. A run that never began has no summary.
func readRun(dir string, sinks ...record.Sink) (s *reports.Summary, warnings []string, err error) {
	info, err := os.Stat(filepath.Join(dir, record.FileName))
	if errors.Is(err, fs.ErrNotExist) && !Holds(dir, record.GzippedName) || err == nil && info.Size() == 0 {
		return nil, nil, nil
	}
	fold := reports.NewFold()
	if warnings, err = record.Read(append(record.Sinks{fold}, sinks...), dir); err != nil {
		return nil, nil, err
	}
	return fold.Summary(), warnings, nil
}

// writeStudy writes a study's reports, and returns dir if they are there.
func writeStudy(dir string, s reports.Study, page func(io.Writer) error) (string, error) {
	if dir == "" {
		return "", nil
	}
	summary := func(w io.Writer) error { return reports.WriteStudyJSON(w, s) }
	if err := firstOf(writeFile(dir, SummaryFile, summary), writeFile(dir, ReportFile, page)); err != nil {
		return "", err
	}
	return dir, nil
}
