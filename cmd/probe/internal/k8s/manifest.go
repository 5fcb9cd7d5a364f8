package k8s

import (
	_ "embed"
	"io"
	"strconv"
	"text/template"
)

//go:embed manifest.tmpl
var manifestText string

// Every escape in a Go string means the same in YAML, and a quoted string is text to every version of YAML.
var manifest = template.Must(template.New("manifest").Funcs(template.FuncMap{"quote": strconv.Quote}).Parse(manifestText))

// Write writes the manifest as YAML.
func (j *Job) Write(w io.Writer) error {
	return manifest.Execute(w, struct {
		*Job
		Args                     []string
		Files                    []file
		FilesMount, ResultsMount string
	}{j, j.command(), j.files, filesMount, resultsMount})
}
