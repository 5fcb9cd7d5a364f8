package casefile

import (
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/label"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
)

// ownQuestions are the questions of a file in which each row brings its own.
type ownQuestions struct {
	used   bool
	tally  tally                    // one for all, since each may be asked only once
	byText map[string]*jev.Question // each is parsed once, however many rows repeat it
}

// questionsFor returns what a row is asked: its own questions, or else the common ones.
func (l *loader) questionsFor(n *document.Node) *questionList {
	sources, flat := l.questionNodes(n)
	if len(l.set.Cases) == 0 {
		l.own.used, l.own.byText = sources != nil, map[string]*jev.Question{}
	}
	switch {
	case l.err != nil, sources == nil && !l.own.used:
		return l.common
	case sources == nil:
		l.failf(n.Line, `the case has %s, and lacks a "type" and a "question", which the case on line %d has`,
			present.Quoted(keysOf(n)), l.set.Cases[0].line)
	case l.given:
		l.failf(n.Line, "the case has a question of its own, but questions are also given for all cases; "+
			"remove those, or say with %s what to send", setting.State)
	case !l.own.used:
		l.failf(n.Line, `the case has a question of its own; give the case on line %d a "type" and a "question" too`,
			l.set.Cases[0].line)
	}
	rowID := l.text(n.Get("question_id"))
	list, several := &questionList{flat: flat}, !flat && n.Get("questions") != nil
	for _, source := range sources {
		id := rowID
		if several {
			id = source.Key
		} else if id == "" && !flat {
			id, _ = source.Get("id").Text() // what is no text names nothing
		}
		l.addOwn(list, id, source)
	}
	return list
}

// questionNodes finds the questions in a row. flat says that the row itself is one.
func (l *loader) questionNodes(n *document.Node) (sources []*document.Node, flat bool) {
	if l.given && len(l.State) > 0 {
		return nil, false
	}
	sources, _ = n.Get("questions").Unquote().Members()
	if len(sources) > 0 && (isQuestion(sources[0]) || len(l.common.all) == 0) {
		return sources, false
	}
	inner := n.Get("question").Unquote()
	if isQuestion(inner) || inner.Is(document.Object) && len(l.common.all) == 0 && !isQuestion(n) {
		return []*document.Node{inner}, false
	}
	if !isQuestion(n) || n.First(instructionKeys...) == nil {
		return nil, false
	}
	// Where there are other questions to ask, a "type" such as "bug" is part of a state.
	name, _ := n.Get("type").Text()
	if _, err := jev.ParseType(name); err != nil && len(l.common.all) > 0 && !l.own.used {
		return nil, false
	}
	return []*document.Node{n}, true
}

func (l *loader) addOwn(list *questionList, id string, source *document.Node) {
	text, err := questionJSON(source, list.flat)
	l.fail(err)
	parsed := l.own.byText[string(text)]
	if parsed == nil {
		if len(l.own.byText) == maxOwn {
			l.failf(source.Line, "the cases have more than the limit of %d different questions; split the file", maxOwn)
		}
		parsed, err = jev.ParseQuestion(text)
		if err != nil {
			l.failf(source.Line, "%w", err)
		}
		l.own.byText[string(text)] = parsed
	}
	list.named = append(list.named, jev.Named{ID: id, Question: parsed})
	q := list.add(id, label.NewReader(parsed), &l.own.tally)
	if !list.flat {
		q.written = source.First(labelKeys...)
	}
}
