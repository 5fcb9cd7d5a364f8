package scenarios

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/inputs"
)

// The formats of a scenario file.
const (
	ownFormat      = "probe/v1"
	jevchainFormat = "jevchain/v1"
)

// A file is a scenario as it is written.
type file struct {
	name, description string
	path              string // empty unless it is on disk
	foreign           bool   // in jevchain's format
	root              Node
	sources           map[Node]*document.Node
	defaults          Defaults
	written           map[string]*document.Node // the gates and the profile, by their text

	generate string
	examples []*document.Node
	cases    cases.Options
}

// readFile reads the built-in of that name, or else the file.
func readFile(name string) (*file, error) {
	var root *document.Node
	var err error
	text, builtin := builtinText(name)
	if builtin {
		root, err = document.Parse(name+".yaml", text)
	} else {
		root, err = document.Read(name)
	}
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		return nil, setting.Scenario.Errorf("%q is neither a built-in nor a file; %s", name,
			present.Suggest(name, Builtins()))
	}
	if err != nil {
		return nil, err
	}
	r := &reader{sources: map[Node]*document.Node{}}
	f := r.file(root)
	if !builtin {
		f.path = name
	}
	return f, r.err
}

func (r *reader) file(n *document.Node) *file {
	format := strings.ToLower(r.text(n, "format"))
	switch format {
	case jevchainFormat:
		r.foreign = true
	case ownFormat, "":
	default:
		r.fail(n.Get("format").Errorf("unknown format %q; want %q or %q", format, ownFormat, jevchainFormat))
	}
	r.only(n, "format", "name", "description", "generate", "examples", "cases", "questions", "state", "label", "one_based",
		"retry", "profile", "load", "require", "root")
	stem := strings.TrimSuffix(filepath.Base(n.File), filepath.Ext(n.File))
	f := &file{name: cmp.Or(r.text(n, "name"), stem), description: r.text(n, "description"), foreign: r.foreign,
		sources: r.sources, examples: r.items(n.Get("examples"))}
	for _, example := range f.examples {
		if _, err := jev.ParseState(example.JSON()); err != nil {
			r.fail(example.Errorf("%w", err))
		}
	}
	if r.foreign {
		f.defaults.Retry = "jevchain"
	} else {
		r.inputs(n, f)
		r.defaults(n, f)
	}
	f.root = r.node(r.need(n, "root"))
	return f
}

func (r *reader) inputs(n *document.Node, f *file) {
	f.generate = r.oneOf(n, "generate", inputs.Generators())
	f.cases = cases.Options{
		Cases: beside(n, r.text(n, "cases")), Questions: beside(n, r.text(n, "questions")),
		State: r.texts(n.Get("state").Several()), Labels: map[string]string{}, OneBased: take(r, n.Get("one_based").Bool),
	}
	f.cases.ZeroBased = n.Get("one_based") != nil && !f.cases.OneBased
	for _, m := range take(r, n.Get("label").Members) {
		f.cases.Labels[m.Key] = take(r, m.Text)
	}
	given := slices.DeleteFunc(in("generate", "examples", "cases"), func(key string) bool { return n.Get(key) == nil })
	switch {
	case len(given) > 1:
		r.fail(n.Get(given[1]).Errorf("the inputs come from %s or from %s, not both", given[0], given[1]))
	case n.Get("examples") != nil && len(f.examples) == 0:
		r.fail(n.Get("examples").Errorf("there are no examples"))
	}
}

// beside resolves a path that is written in n's file.
func beside(n *document.Node, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(n.File), path)
}
