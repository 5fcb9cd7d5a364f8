package cases

import (
	"slices"

	"github.com/jevprobe/probe/internal/document"
)

// A match is what a label's key refers to among some questions.
type match struct {
	question int // or -1
	misspelt int // when there is no such question, the one that the key looks like a typo for, or -1
}

func matchKey(questions []*question, key string) match {
	m := match{question: indexOf(questions, key), misspelt: -1}
	if m.question < 0 {
		m.question = indexOf(questions, labelled(key))
	}
	if m.question < 0 {
		m.misspelt = slices.IndexFunc(questions, func(q *question) bool { return misspells(key, q.ID) })
	}
	return m
}

// match is matchKey for a row's own questions or else the common ones, for which each key is worked out once.
func (l *loader) match(own []*question, key string) match {
	if own != nil {
		return matchKey(own, key)
	}
	m, ok := l.matches[key]
	if !ok {
		m = matchKey(l.common, key)
		l.matches[key] = m
	}
	return m
}

// labelsIn finds a case's labels: in an object by question id, as one bare value, or beside the state.
func (l *loader) labelsIn(n *document.Node, own []*question) ([]cell, error) {
	found := make([]*document.Node, len(l.questionsOf(own)))
	switch labels := n.First(labelKeys...); {
	case labels == nil:
		var beside []*document.Node
		members, _ := n.Members()
		for _, m := range members {
			if !isOneOf(m.Key, "id", "state", "type", "question") && l.match(own, m.Key).question >= 0 {
				beside = append(beside, m)
			}
		}
		if err := l.matchLabels(beside, own, found); err != nil {
			return nil, err
		}
	case labels.Is(document.Object):
		members, _ := labels.Members()
		if err := l.matchLabels(members, own, found); err != nil {
			return nil, err
		}
	case len(found) == 1:
		found[0] = labels
	case len(found) > 1:
		return nil, labels.Want("an object that maps question ids to labels, since there are several questions")
	}
	cells := make([]cell, len(found))
	for i, label := range found {
		if label == nil || label.Is(document.Null) {
			continue
		}
		text, err := label.Text()
		if err != nil {
			return nil, label.Want("one answer as the label")
		}
		cells[i] = cell{text, label.Line}
	}
	return cells, nil
}

func (l *loader) matchLabels(members []*document.Node, own []*question, found []*document.Node) error {
	var suspects []*document.Node
	for _, m := range members {
		switch i := l.match(own, m.Key).question; {
		case i < 0:
			suspects = append(suspects, m)
		case found[i] != nil:
			return m.Errorf("%.60q and %.60q label the same question", found[i].Key, m.Key)
		default:
			found[i] = m
		}
	}
	for _, m := range suspects {
		if i := l.match(own, m.Key).misspelt; i >= 0 && found[i] == nil {
			return m.Errorf("there is no question %.60q to label; did you mean %.60q?", m.Key, l.questionsOf(own)[i].ID)
		}
		l.skipLabel(m.Key)
	}
	return nil
}

func (l *loader) skipLabel(name string) {
	if len(l.unasked) <= listed && !slices.Contains(l.unasked, name) {
		l.unasked = append(l.unasked, name)
	}
}
