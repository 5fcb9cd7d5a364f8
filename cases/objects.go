package cases

import (
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/jev"
)

func (l *loader) readJSON(text []byte) error {
	bundled := false
	for n, err := range document.Records(l.Cases, text) {
		switch {
		case err != nil:
		case bundled:
			err = n.Errorf("there is more after the object that lists the cases")
		case len(l.set.Cases) == 0 && casesIn(n) != nil:
			bundled, err = true, l.readBundle(n)
		default:
			err = l.addObject(n)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) readYAML(text []byte) error {
	root, err := document.ParseYAML(l.Cases, text)
	switch {
	case err != nil:
		return err
	case casesIn(root) != nil:
		return l.readBundle(root)
	case root.Is(document.List):
		return l.addObjects(root)
	}
	return l.addObject(root)
}

// casesIn returns the list of cases in a bundle, which may hold questions too. It returns nil for a lone case.
func casesIn(n *document.Node) *document.Node {
	if n.First("state", "state_file") != nil {
		return nil
	}
	return n.First("cases", "examples", "samples")
}

func (l *loader) readBundle(bundle *document.Node) error {
	if bundle.First("questions", "question") != nil {
		if l.given {
			l.notef("the questions in --questions replace those in the case file")
		} else {
			questions, err := questionsIn(bundle)
			if err != nil {
				return err
			}
			l.ask(questions)
			l.given = true
		}
	}
	return l.addObjects(casesIn(bundle))
}

func (l *loader) addObjects(list *document.Node) error {
	items, err := list.Items()
	if err != nil {
		return err
	}
	for _, item := range items {
		if err := l.addObject(item); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) addObject(n *document.Node) (err error) {
	if !n.Is(document.Object) {
		return n.Want(`a case: an object with a "state"`)
	}
	r := row{line: n.Line}
	if r.id, err = n.First("id", "case_id").Text(); err != nil {
		return err
	}
	if r.at, err = n.Get("at_ms").Text(); err != nil {
		return err
	}
	if r.state, r.stateFile, err = stateIn(n); err != nil {
		return err
	}
	if r.own, err = l.ownQuestionsIn(n); err != nil {
		return err
	}
	if r.labels, err = l.labelsIn(n, r.own); err != nil {
		return err
	}
	if n.First(labelKeys...) == nil {
		l.weighMembers(&r, n)
	}
	return l.add(&r)
}

func stateIn(n *document.Node) (state jev.State, file string, err error) {
	inline := n.Get("state")
	file, err = n.Get("state_file").Text()
	switch {
	case err != nil:
	case inline != nil && file != "":
		err = n.Errorf(`the case has both "state" and "state_file"`)
	case file != "":
	case inline == nil:
		err = n.Errorf(`the case has no "state"`)
	case inline.Is(document.String):
		text, _ := inline.Text()
		state = jev.TextState(text)
	default:
		if state, err = jev.ParseState(inline.JSON()); err != nil {
			err = inline.Errorf("%w", err)
		}
	}
	return state, file, err
}
