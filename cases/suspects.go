package cases

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/jev"
)

// A suspect is a column or a key that was not read as labels, and may hold some. Its
// name cannot tell: an "answer" may be what is judged. So its values vote.
type suspect struct {
	name     string
	question int // among a row's
	line     int
	votes    int // values that are answers to the question, less those that are not
}

var (
	labelLike = regexp.MustCompile(`(?i)(^|[^\pL])(labels?|answers?|truth|expected)($|[^\pL])|^(gold|target|class|category|correct|solution|output|y_true)$`)
	// quantity matches the words of a count or a measure, whose small numbers would pass for answers.
	quantity = regexp.MustCompile(`^ (num|number of) | (count|total|sum|amount|price|days|hours|minutes|weeks) `)
)

// hints reports whether a name suggests labels for q.
func hints(name string, q *question) bool {
	if isNamedLabel(name) {
		return false // it is another question's
	}
	if quantity.MatchString(words(name)) && !quantity.MatchString(words(q.ID)) && q.Type != jev.Choice {
		return false
	}
	typo := func(word string) bool { return misspells(name, word) }
	return labelLike.MatchString(name) || slices.ContainsFunc(labelKeys[:3], typo) || q.accepts(name) ||
		len(q.foldedID) > 2 && q.ID != loneID && (typo(q.ID) || strings.Contains(words(name), words(q.ID)))
}

var wordBreak = regexp.MustCompile(`(\p{Ll})(\p{Lu})|[^\pL\pN]+`)

// words puts one space before and after each word of a name, in lower case.
func words(name string) string {
	return strings.ToLower(wordBreak.ReplaceAllString(" "+name+" ", "$1 $2"))
}

// accepts reports whether text would be a label, counted from 0 or from 1.
func (q *question) accepts(text string) bool {
	q.indexOptions()
	trial := *q // so that q counts nothing
	return slices.ContainsFunc([]bool{false, true}, func(oneBased bool) bool {
		label, err := trial.label(text, oneBased)
		return err == nil && label != jev.NoLabel
	})
}

// weigh counts a value that a row has under a name which gives it no meaning.
func (l *loader) weigh(r *row, name string, value func(q *question) string) {
	for i, q := range l.questionsOf(r.own) {
		if q.labelled > 0 || r.labels[i].text != "" {
			continue
		}
		key := suspectKey{name, i}
		s, seen := l.suspectByKey[key]
		if !seen {
			if hints(name, q) {
				s = &suspect{name: name, question: i, line: r.line}
				l.suspects = append(l.suspects, s)
			}
			l.suspectByKey[key] = s
		}
		if s == nil {
			continue
		}
		if text := value(q); q.accepts(text) {
			s.votes++
		} else if !slices.Contains(blanks, fold(text)) {
			s.votes--
		}
	}
}

type suspectKey struct {
	name     string
	question int
}

func (l *loader) weighMembers(r *row, n *document.Node) {
	members, _ := n.Members()
	for _, m := range members {
		if isOneOf(m.Key, "id", "state", "type", "question", "question_id") {
			continue
		}
		l.weigh(r, m.Key, func(q *question) string {
			value := m
			if m.Is(document.Object) {
				value = m.Get(q.ID)
			}
			text, _ := value.Text() // what is no text is no label
			return text
		})
	}
}

// checkSuspects refuses what looks like the labels of a question that has none. In a table they would be sent.
func (l *loader) checkSuspects() error {
	for _, s := range l.suspects {
		questions, name := l.own.all, "label"
		if questions == nil {
			questions = l.common[s.question : s.question+1]
		}
		switch {
		case s.votes <= 0 || slices.ContainsFunc(questions, func(q *question) bool { return q.labelled > 0 }):
			continue
		case l.header > 0 && questions[0].accepts(s.name):
			return l.errorf(l.header, "%.60q is a label, not a column's name: the file needs a header row, such as state,label; if this is one, rename the column", s.name)
		case l.header > 0 && misspells(s.name, questions[0].ID):
			return l.nearMiss(s.name, questions[0])
		case l.own.all == nil && len(l.common) > 1:
			name = questions[0].ID
		}
		if l.header > 0 {
			return l.errorf(l.header, "the column %.60q looks like labels, and would be sent in the state; name it %.60q if it holds them, or else something less like it", s.name, name)
		}
		return l.errorf(s.line, `%.60q looks like labels, which go under "labels"; if it holds none, give it a name less like that`, s.name)
	}
	return nil
}
