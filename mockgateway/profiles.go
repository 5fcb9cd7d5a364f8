package mockgateway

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
)

//go:embed profiles/*.yaml
var builtIn embed.FS

// Profiles returns the names of the built-in profiles, sorted.
func Profiles() []string {
	files, _ := builtIn.ReadDir("profiles") // the build fails without it
	var names []string
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	slices.Sort(names)
	return names
}

// ProfileFile returns the text of a built-in profile.
func ProfileFile(name string) ([]byte, error) {
	text, err := builtIn.ReadFile("profiles/" + strings.ToLower(name) + ".yaml")
	if err != nil {
		return nil, fmt.Errorf("no built-in profile is called %.60q; %s", name, document.Suggest(name, Profiles()))
	}
	return text, nil
}

// ParseProfile reads the text of a profile file, in YAML or JSON. Errors call it file.
func ParseProfile(file string, text []byte) (*Profile, error) {
	n, err := document.Parse(file, text)
	if err != nil {
		return nil, err
	}
	return profileOf(n)
}

// loadProfile reads a built-in profile or, if there is none of that name, a file.
func loadProfile(name string) (*Profile, error) {
	text, unknown := ProfileFile(name)
	if unknown == nil {
		return ParseProfile(name, text)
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
	if err := decoder.Decode(n, p); err != nil {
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
		_, err = ParseProfile("profile", text)
	}
	return err
}
