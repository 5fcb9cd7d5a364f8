package results

import (
	"fmt"
	"io"
	"path/filepath"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/textfile"
)

// ManifestFormat is the version of the manifests, and of the layout of their folders.
const ManifestFormat = 1

const maxManifestSize textfile.Size = 1 << 20

// WriteManifest claims dir for a study. An empty dir is nowhere.
func WriteManifest[M any](dir, name string, manifest M) error {
	if dir == "" {
		return nil
	}
	if err := CheckUnused(dir); err != nil {
		return err
	}
	return WriteFile(dir, name, func(w io.Writer) error { return present.WriteJSON(w, manifest) })
}

// ReadManifest reads the manifest of that name, if its format is known.
func ReadManifest[M any](dir, name string) (manifest M, err error) {
	path := filepath.Join(dir, name)
	data, err := textfile.Read(path, maxManifestSize)
	if err != nil {
		return manifest, err
	}
	var head struct {
		Format int `json:"format"`
	}
	if err := json.Unmarshal(data, &head); err == nil && head.Format != ManifestFormat {
		return manifest, fmt.Errorf("%s has format %d, and this probe reads format %d",
			path, head.Format, ManifestFormat)
	}
	if err := json.Unmarshal(data, &manifest); err != nil {
		return manifest, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return manifest, nil
}
