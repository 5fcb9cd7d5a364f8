package scenarios

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
)

// Each file here is a built-in. One that generates its inputs also has an entry in generators.
//
//go:embed builtin/*.yaml
var builtinFiles embed.FS

// FindBuiltin returns the description and the file of the built-in scenario of that name, in any letter case.
func FindBuiltin(name string) (description string, text []byte, err error) {
	text, ok := builtinText(name)
	if !ok {
		return "", nil, fmt.Errorf("there is no built-in scenario %q; %s", name, present.Suggest(name, Builtins()))
	}
	f, err := readFile(name)
	if err != nil {
		return "", nil, err
	}
	return f.description, text, nil
}

func builtinText(name string) ([]byte, bool) {
	text, err := builtinFiles.ReadFile("builtin/" + strings.ToLower(name) + ".yaml")
	return text, err == nil
}

// Builtins names the built-in scenarios.
func Builtins() []string {
	names, _ := fs.Glob(builtinFiles, "builtin/*") // the pattern is well formed
	return slice.Map(names, func(name string) string { return strings.TrimSuffix(path.Base(name), ".yaml") })
}
