package tuning

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/tune"
)

// choiceFile is in the folder of each choice that the report shows. It stands in for its runs' records.
const choiceFile = "choice.json"

type storedChoice struct {
	Format  int              `json:"format"`
	Run     record.Run       `json:"run"`
	Summary *reports.Summary `json:"summary"`
}

func choiceDir(name string) string { return strings.ReplaceAll(name, " ", "-") }

// storeChoices keeps each choice's figures below out, and lists their pages.
func storeChoices(t *tune.Tuning, out string) (parts []study.Part, err error) {
	if out == "" {
		return nil, nil
	}
	for _, c := range t.Choices() {
		s := *c.Summary
		note := fmt.Sprintf("These are its %s, laid end to end. The load and the seed shown are the first's.",
			present.Counted(c.Runs, "run"))
		s.Notes, c.Dir = append([]string{note}, s.Notes...), choiceDir(c.Name)
		parts = append(parts, study.Part{Dir: c.Dir, Name: c.Name, Summary: &s})
		err := results.WriteFile(filepath.Join(out, c.Dir), choiceFile, func(w io.Writer) error {
			return json.NewEncoder(w).Encode(storedChoice{results.ManifestFormat, s.Run, &s})
		})
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

// readChoices lists the pages of the choices whose figures are below dir.
func readChoices(t *tune.Tuning, dir string) (parts []study.Part, err error) {
	for _, c := range t.Choices() {
		part, err := ReadChoice(filepath.Join(dir, choiceDir(c.Name)))
		if err != nil {
			return nil, err
		}
		if part != nil {
			c.Dir, parts = part.Dir, append(parts, *part)
		}
	}
	return parts, nil
}

// ReadChoice reads a choice's folder. The part is nil if dir is no such folder.
func ReadChoice(dir string) (*study.Part, error) {
	if !results.Holds(dir, choiceFile) {
		return nil, nil
	}
	stored, err := results.ReadManifest[storedChoice](dir, choiceFile)
	if err != nil {
		return nil, err
	}
	if stored.Summary == nil {
		return nil, fmt.Errorf("%s is damaged: it holds no figures", filepath.Join(dir, choiceFile))
	}
	stored.Summary.Restore(stored.Run)
	_, name := study.Locate(dir)
	return &study.Part{Dir: name, Name: strings.ReplaceAll(name, "-", " "), Summary: stored.Summary, StoredIn: dir}, nil
}
