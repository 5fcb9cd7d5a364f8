package scenarios

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
	"github.com/jevprobe/probe/scenarios/internal/inputs"
	"github.com/jevprobe/probe/scenarios/internal/value"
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

	generate     string
	examples     []any
	exampleNodes []*document.Node // unless it is foreign
	cases        cases.Options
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
		sources: r.sources}
	for _, example := range r.items(n.Get("examples")) {
		if _, err := jev.ParseState(example.JSON()); err != nil {
			r.fail(example.Errorf("%w", err))
		}
		f.examples = append(f.examples, &value.Raw{JSON: string(example.JSON())})
	}
	if r.foreign {
		f.defaults.Retry = "jevchain"
	} else {
		r.inputs(n, f)
		f.exampleNodes, f.written = r.items(n.Get("examples")), map[string]*document.Node{}
		f.defaults = r.defaults(n, f.written)
	}
	f.root = r.node(r.need(n, "root"))
	return f
}

func (r *reader) inputs(n *document.Node, f *file) {
	f.generate = r.oneOf(n, "generate", inputs.Generators())
	f.cases = r.cases(n)
	var given []string
	for _, key := range []string{"generate", "examples", "cases"} {
		if n.Get(key) != nil {
			given = append(given, key)
		}
	}
	switch {
	case len(given) > 1:
		r.fail(n.Get(given[1]).Errorf("the inputs come from %s or from %s, not both", given[0], given[1]))
	case n.Get("examples") != nil && f.examples == nil:
		r.fail(n.Get("examples").Errorf("there are no examples"))
	}
}

// checkExamples refuses one that is written as a case, since all of an example is sent.
func (f *file) checkExamples(asked jev.Questions) error {
	for _, example := range f.exampleNodes {
		labels := casefile.LabelsMember(example, asked)
		if labels != nil {
			return labels.Errorf(`all of an example is sent, so %.60q would be too; `+
				`put labelled cases in a file of their own, and name it under "cases"`, labels.Key)
		}
	}
	return nil
}

// beside resolves a path that is written in n's file.
func beside(n *document.Node, path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(n.File), path)
}

func (r *reader) defaults(n *document.Node, written map[string]*document.Node) Defaults {
	load := n.Get("load")
	r.only(load, "iterations", "rate", "duration", "arrivals", "stages", "concurrency", "deadline")
	d := Defaults{
		Retry: r.oneOf(n, "retry", dispatch.Presets()), Profile: r.text(n, "profile"),
		Iterations: r.int(load, "iterations"), Concurrency: r.int(load, "concurrency"),
		Rate: r.rate(load.Get("rate")), Stages: r.stages(load.Get("stages")),
		Arrivals: r.oneOf(load, "arrivals", shape.Patterns),
		Duration: r.duration(load, "duration"), Deadline: r.duration(load, "deadline"),
	}
	for _, key := range []string{"iterations", "concurrency"} {
		if load.Get(key) != nil && r.float(load, key) <= 0 {
			r.fail(load.Get(key).Want("a number above 0"))
		}
	}
	if d.Concurrency > 0 && (d.Rate > 0 || d.Arrivals != "") {
		r.fail(load.Errorf("concurrency cannot go with rate or arrivals"))
	}
	if d.Stages != "" && (d.Rate > 0 || d.Concurrency > 0) {
		r.fail(load.Errorf("stages cannot go with rate or concurrency"))
	}
	if filepath.Ext(d.Profile) != "" {
		d.Profile = beside(n, d.Profile)
	}
	written[d.Profile] = n.Get("profile")
	gates := []*document.Node{n.Get("require")}
	if !gates[0].Is(document.String) {
		gates = r.items(gates[0])
	}
	for _, gate := range gates {
		text := take(r, gate.Text)
		d.Require, written[text] = append(d.Require, text), gate
	}
	return d
}
