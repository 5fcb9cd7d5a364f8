package casefile

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
)

func (l *loader) readJSON(text []byte, extension string) {
	isList := bytes.TrimSpace(text)[0] == '['
	if extension != ".json" && !isList {
		l.checkLines(text)
	}
	// The first object waits until it is known whether it is the whole file.
	var first *document.Node
	l.fail(document.Records(l.Cases, text, func(n *document.Node) error {
		switch {
		case first == nil && len(l.set.Cases) == 0:
			first = n
		case l.casesIn(first) != nil:
			l.failf(n.Line, "there is more after the object that lists the cases; put all cases in one list")
		case first != nil:
			l.add(first)
			l.add(n)
			first = nil
		default:
			l.add(n)
		}
		return l.err
	}))
	switch {
	case first == nil:
	case (isList || isOneOf(extension, ".jsonl", ".ndjson")) && l.casesIn(first) == nil:
		l.add(first)
	default:
		l.readWhole(first)
	}
}

// readWhole reads a file that is one value: a list of cases, an object that holds such a list, or one case.
func (l *loader) readWhole(root *document.Node) {
	list := l.casesIn(root)
	switch {
	case l.err != nil:
		return
	case list == nil:
		l.checkLone(root)
	case root.First("questions", "question") == nil:
	case l.given:
		l.notef("the questions in %s replace those in the case file", setting.Questions)
	default:
		l.askFrom(root)
	}
	for _, n := range cmp.Or(list, root).Several() {
		l.add(n)
	}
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

// checkLone refuses a file's only object if that may hold cases under a name of its own.
func (l *loader) checkLone(n *document.Node) {
	members, _ := n.Members()
	i := slices.IndexFunc(members, func(m *document.Node) bool {
		f := l.field(m.Key)
		nested := m.Is(document.List) || m.Is(document.Object)
		return nested && !f.bare && !f.ofQuestion && !isOneOf(m.Key, "questions")
	})
	if i >= 0 && !l.hasState(n) {
		l.failf(members[i].Line, `the file is one object with %s; if %.60q holds the cases, make it a list named "cases", `+
			"and if the file is one case, say with %s what to send", present.Quoted(keysOf(n)), members[i].Key, setting.State)
	}
}
