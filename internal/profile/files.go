package profile

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/textfile"
)

//go:embed profiles/*.yaml
var builtIn embed.FS

// Names returns the names of the built-in profiles, sorted.
func Names() []string {
	files, _ := builtIn.ReadDir("profiles") // the build fails without it
	var names []string
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	slices.Sort(names)
	return names
}

// File returns the text of a built-in profile.
func File(name string) ([]byte, error) {
	text, err := builtIn.ReadFile("profiles/" + strings.ToLower(name) + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("no built-in profile is called %.60q; %s", name, present.Suggest(name, Names()))
	}
	return text, nil
}

// Parse reads the text of a profile file, in YAML or JSON. Errors call it file.
func Parse(file string, text []byte) (*Profile, error) {
	n, err := document.Parse(file, text)
	if err != nil {
		return nil, err
	}
	return profileOf(n)
}

// Load reads a built-in profile or, if there is none of that name, a file.
func Load(name string) (*Profile, error) {
	text, unknown := File(name)
	if unknown == nil {
		return Parse(name, text)
	}
	n, err := document.Read(name)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		return nil, unknown
	}
	if err != nil {
		return nil, err
	}
	return profileOf(n)
}

func profileOf(n *document.Node) (*Profile, error) {
	base := filepath.Base(n.File)
	p := &Profile{Name: strings.TrimSuffix(base, filepath.Ext(base))}
	if err := decode(n, p); err != nil {
		return nil, err
	}
	if strings.ContainsFunc(p.Name, unicode.IsControl) {
		return nil, n.Errorf("the name %.60q has a control character", p.Name)
	}
	return p, nil
}

// Check holds a profile that was built in Go to the rules of a file.
func (p *Profile) Check() error {
	text, err := json.Marshal(p)
	if err == nil {
		_, err = Parse("profile", text)
	}
	return err
}

// ParseFault reads one fault, written as in a file.
func ParseFault(text string) (f Fault, err error) {
	// In braces, a bare name is a key with no value.
	n, err := document.Parse("fault.yaml", []byte("{"+text+"}"))
	if err == nil {
		err = decode(n, &f)
	}
	if inFile, ok := errors.AsType[*textfile.Error](err); ok {
		err = inFile.Err
	}
	return f, err
}
