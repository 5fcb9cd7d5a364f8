package scenarios

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/jevprobe/probe/internal/document"
)

// Each file here is a built-in. One that generates its inputs also has an entry in generators.
//
//go:embed builtin/*.yaml
var builtinFiles embed.FS

// A Builtin is a scenario file that comes with the program.
type Builtin struct {
	Name, Description string
	Text              []byte
}

// FindBuiltin returns the built-in scenario of that name, in any letter case.
func FindBuiltin(name string) (Builtin, error) {
	text, ok := builtinText(name)
	if !ok {
		return Builtin{}, fmt.Errorf("there is no built-in scenario %q; %s", name, document.Suggest(name, Builtins()))
	}
	f, err := readFile(name)
	if err != nil {
		return Builtin{}, err
	}
	return Builtin{Name: f.name, Description: f.description, Text: text}, nil
}

func builtinText(name string) ([]byte, bool) {
	text, err := builtinFiles.ReadFile("builtin/" + strings.ToLower(name) + ".yaml")
	return text, err == nil
}

// Builtins names the built-in scenarios.
func Builtins() []string {
	names, _ := fs.Glob(builtinFiles, "builtin/*") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".yaml")
	}
	return names
}
