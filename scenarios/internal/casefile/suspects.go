package casefile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/label"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
)

// A suspect is a field that was not read as labels, though its name and its first value suggest some.
type suspect struct {
	document.Node
	question *question
}

// maxComparisons bounds the search for names that were meant otherwise, which takes names times questions.
const maxComparisons = 500_000

func (l *loader) mayCompare() bool {
	l.comparisons++
	return l.comparisons < maxComparisons
}

// sample looks at the first value of a field, unless the user has said what the state is.
func (l *loader) sample(r *row, m *document.Node, f *field) {
	if f.sampled || f.reserved || len(l.State) > 0 || m.Filled() == nil {
		return
	}
	for _, q := range r.asked.all {
		if !l.mayCompare() {
			return
		}
		text, _ := cmp.Or(m.Get(q.id), m).Text() // what is no text is no label
		f.sampled = f.sampled || !label.IsBlank(text)
		if q.Accepts(text) && suggestsLabels(m.Key, q) {
			l.suspects = append(l.suspects, suspect{Node: *m, question: q})
		}
	}
}

func suggestsLabels(name string, q *question) bool {
	if isMeasure(name) && !isMeasure(q.id) {
		return false
	}
	spaced := func(text string) string { return " " + strings.Join(wordsOf(text), " ") + " " }
	isTypo := func(id string) bool { return misspells(name, id) }
	hasID := len(q.id) > 2 && q.id != loneID && strings.Contains(spaced(name), spaced(q.id))
	return hasID || hasWord(name, "answer", "answers", "truth", "label", "labels", "expected") ||
		isOneOf(name, "gold", "target", "class", "category", "correct", "solution", "output", "y_true") ||
		slices.ContainsFunc([]string{q.id, "labels", "label", "expected"}, isTypo)
}

// checkSuspects refuses what looks like the labels of a question that has none: they might be sent.
func (l *loader) checkSuspects() {
	state := l.sent
	if state == nil {
		state = []string{"state"}
	}
	for _, s := range l.suspects {
		if !s.question.labelled {
			l.failf(s.Line, "%.60q looks like labels; if it holds them, give %s, and if not, %s",
				s.Key, labelFlag(s.question, s.Key), stateFlag(state...))
		}
	}
}

// checkUnplaced leaves out a row's labels for questions that are not asked.
// It refuses one that may be meant for a question which the row does not label.
func (l *loader) checkUnplaced(r *row) {
	for _, m := range r.unplaced {
		f := l.field(m.Key)
		for i, q := range r.asked.all {
			if !l.mayCompare() {
				break
			}
			switch {
			case r.labels[i].rank > 0 || q.written != nil:
			case f.bare && m.Filled() != nil && len(l.State)+len(l.Labels) == 0:
				l.failf(m.Line, "%.60q does not say which question it labels; give %s, or say with %s what to send",
					m.Key, labelFlag(q, m.Key), setting.State)
			case misspells(cmp.Or(f.about, m.Key), q.id):
				l.failf(m.Line, "%.60q is nearly the question %.60q; correct it, or give %s", m.Key, q.id, labelFlag(q, m.Key))
			}
		}
		remember(&l.leftOut, m.Key)
		if !f.bare {
			remember(&l.unasked, m.Key)
			l.unaskedLine = cmp.Or(l.unaskedLine, m.Line)
		}
	}
}

// LabelsMember returns the member that holds n's labels, if n is written as a case about
// these questions. It returns nil for a state that only has such keys, as a bug report
// has "state" and "labels".
func LabelsMember(n *document.Node, asked jev.Questions) *document.Node {
	labels := n.First(labelKeys...)
	if labels == nil {
		return nil
	}
	text, _ := labels.Text() // what is no text answers nothing
	hasState := n.Get("state") != nil
	fits := slices.ContainsFunc(asked, func(q jev.Named) bool {
		return labels.Get(q.ID) != nil || hasState && label.NewReader(q.Question).Accepts(text)
	})
	if fits || hasState && !labels.Is(document.List) && n.Only("id", "case_id", "at_ms", "state", labels.Key) == nil {
		return labels
	}
	return nil
}
