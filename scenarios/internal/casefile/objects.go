package casefile

import (
	"bytes"
	"path/filepath"
	"slices"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
)

func (l *loader) readJSON(text []byte) error {
	isList := bytes.TrimSpace(text)[0] == '[' || isOneOf(filepath.Ext(l.Cases), ".jsonl", ".ndjson")
	// The first object waits until it is known whether it is the whole file.
	var first *document.Node
	for n, err := range document.Records(l.Cases, text) {
		switch {
		case err != nil:
		case first == nil && len(l.lines) == 0:
			first = n
		case l.casesIn(first) != nil:
			err = n.Errorf("there is more after the object that lists the cases; put all cases in one list")
		case first != nil:
			err, first = l.addAll(first, n), nil
		default:
			err = l.add(n)
		}
		if err != nil {
			return err
		}
	}
	switch {
	case first == nil:
		return nil
	case isList && l.casesIn(first) == nil:
		return l.add(first)
	}
	return l.readWhole(first)
}

func (l *loader) readYAML(text []byte) error {
	root, err := document.ParseYAML(l.Cases, text)
	if err != nil {
		return err
	}
	return l.readWhole(root)
}

// readWhole reads a file that is one value: a list of cases, an object that holds such a list, or one case.
func (l *loader) readWhole(root *document.Node) error {
	list := l.casesIn(root)
	switch {
	case root.Is(document.List):
		list = root
	case list == nil:
		return l.addLone(root)
	case root.First("questions", "question") == nil:
	case l.given:
		l.notef("the questions in %s replace those in the case file", setting.Questions)
	default:
		questions, err := questionsIn(root)
		if err != nil {
			return err
		}
		l.ask(questions)
		l.given = true
	}
	items, _ := list.Items()
	return l.addAll(items...)
}

func (l *loader) hasState(n *document.Node) bool {
	return n.First("state", "state_file") != nil || n.First(l.State...) != nil
}

// casesIn returns the list of cases in an object that may hold questions too. It returns nil for a case.
func (l *loader) casesIn(n *document.Node) *document.Node {
	list := n.First("cases", "examples", "samples")
	if !list.Is(document.List) || l.hasState(n) {
		return nil
	}
	return list
}

// addLone adds a file's only object, unless that may hold cases under a name of its own.
func (l *loader) addLone(n *document.Node) error {
	members, _ := n.Members()
	i := slices.IndexFunc(members, func(m *document.Node) bool {
		f := l.field(m.Key)
		nested := m.Is(document.List) || m.Is(document.Object)
		return nested && !f.bare && !f.ofQuestion && !isOneOf(m.Key, "questions")
	})
	if i < 0 || l.hasState(n) {
		return l.add(n)
	}
	return members[i].Errorf(`the file is one object with %s; if %.60q holds the cases, make it a list named "cases", `+
		"and if the file is one case, say with %s what to send", present.Quoted(keysOf(n)), members[i].Key, setting.State)
}

func (l *loader) addAll(objects ...*document.Node) error {
	for _, n := range objects {
		if err := l.add(n); err != nil {
			return err
		}
	}
	return nil
}
