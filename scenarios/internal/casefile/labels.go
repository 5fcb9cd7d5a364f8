package casefile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/label"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
)

// A questionList is what a row is asked.
type questionList struct {
	named jev.Questions
	all   []*question
	byID  map[string]int // by id, and by folded id
	flat  bool           // the question's keys are the row's
}

type question struct {
	*label.Reader
	*tally
	id      string         // empty until a row's own question is given one
	written *document.Node // a label in the question itself
}

// A tally is what has been seen of a question's labels.
type tally struct {
	labelled  bool
	firstLine int  // of a score that was given as a level's place
	lowest    bool // one of those was the lowest level
}

func (list *questionList) add(id string, reader *label.Reader, t *tally) *question {
	if id != "" {
		if list.byID == nil {
			list.byID = map[string]int{}
		}
		if list.find(label.Fold(id)) < 0 {
			list.byID[label.Fold(id)] = len(list.all)
		}
		list.byID[id] = len(list.all)
	}
	list.all = append(list.all, &question{Reader: reader, tally: t, id: id})
	return list.all[len(list.all)-1]
}

// find returns the question that has the first of these ids, or -1.
func (list *questionList) find(ids ...string) int {
	for _, id := range ids {
		if i, ok := list.byID[id]; ok {
			return i
		}
	}
	return -1
}

// labelledBy returns the question that a field's name refers to, or -1.
func (list *questionList) labelledBy(f *field) int {
	i := list.find(f.name, f.folded)
	if i < 0 && f.about != "" {
		return list.find(f.about, label.Fold(f.about))
	}
	return i
}

// scored is the common questions, or one that stands for all of the rows' own.
func (l *loader) scored() []*question {
	if l.own.used {
		return []*question{{tally: &l.own.tally, id: loneID}}
	}
	return l.common.all
}

// ids lists the questions for a message.
func (l *loader) ids() (ids []string) {
	for _, q := range l.scored() {
		ids = append(ids, q.id)
	}
	return ids
}

// A written label is a field, and how surely it is meant for its question. The surest is used.
type written struct {
	*document.Node
	rank int
}

const (
	besideState = iota + 1
	amongLabels
	inOptions
)

// takeFlagged takes the labels that Options.Labels points to, in the row or among its "labels".
func (l *loader) takeFlagged(r *row) {
	for _, id := range l.flagged {
		key := l.Labels[id]
		m := cmp.Or(r.Member(key), r.First(labelKeys...).Unquote().Member(key))
		l.keysFound[key] = l.keysFound[key] || m != nil
		if m != nil && slices.Contains(r.named, m) {
			l.fail(setting.Label.Errorf("and %s both name %.60q, and a label is never sent", setting.State, key))
		}
		i := r.asked.find(id, label.Fold(id))
		if id == loneID && len(r.labels) == 1 {
			i = 0
		}
		if i < 0 {
			continue
		}
		if m.Unquote().Is(document.Object) {
			m = m.Unquote().Member(r.asked.all[i].id)
		}
		r.labels[i], l.flagsUsed[id] = written{m, inOptions}, true
	}
}

func (l *loader) isFlagged(key string) bool {
	return slices.ContainsFunc(l.flagged, func(id string) bool { return document.SameKey(l.Labels[id], key) })
}

// takeLabel reads m as labels if its name says so, and otherwise adds it to the rest.
func (l *loader) takeLabel(r *row, m *document.Node, f *field) {
	i := r.asked.labelledBy(f)
	if f.reserved || f.folded == loneID && len(r.labels) == 1 {
		i = -1
	}
	switch {
	case f.bare && m.Unquote().Is(document.Object):
		members, _ := m.Unquote().Members()
		for _, inner := range members {
			l.place(r, r.asked.labelledBy(l.field(inner.Key)), written{inner, amongLabels})
		}
	case l.isFlagged(m.Key):
	case f.bare && len(r.labels) == 1:
		l.place(r, 0, written{m, besideState})
	case i >= 0, f.isLabel():
		l.place(r, i, written{m, besideState})
	default:
		r.rest = append(r.rest, m)
		l.sample(r, m, f)
	}
}

// place makes w the label of question i, which is -1 if none that is asked has its name.
func (l *loader) place(r *row, i int, w written) {
	switch {
	case l.isFlagged(w.Key):
		return
	case i < 0:
		r.unplaced = append(r.unplaced, w.Node)
		return
	}
	other := r.labels[i]
	if other.rank == w.rank && other.Filled() != nil && w.Filled() != nil {
		l.failf(w.Line, "%.60q and %.60q label the same question; choose one with %s",
			other.Key, w.Key, labelFlag(r.asked.all[i], w.Key))
	}
	if w.rank > other.rank || w.rank == other.rank && w.Filled() != nil {
		r.labels[i], w = w, other
	}
	if w.Node != nil && w.rank < r.labels[i].rank {
		remember(&l.leftOut, w.Key)
	}
}

func labelFlag(q *question, key string) string {
	return typed(setting.Label, cmp.Or(q.id, loneID)+"="+key)
}

func (l *loader) readLabels(r *row) []int {
	labels := make([]int, len(r.labels))
	for i, q := range r.asked.all {
		m := r.labels[i].Filled()
		if m == nil && r.labels[i].rank != inOptions {
			m = q.written
		}
		text, err := m.Text()
		if err != nil {
			l.failf(m.Line, "%.60q is %v; want one answer as the label, or name it in %s", m.Key, m, setting.State)
		}
		option, counted, err := q.Read(text, l.OneBased)
		if err != nil && r.labels[i].rank == besideState && !q.labelled {
			err = fmt.Errorf("%w (if %.60q is no label, name it in %s)", err, m.Key, setting.State)
		}
		if err != nil {
			l.failf(m.Line, "the label %.60q does not fit the question %.60q: %w", text, cmp.Or(q.id, loneID), err)
		}
		if counted {
			q.firstLine, q.lowest = cmp.Or(q.firstLine, m.Line), q.lowest || option == 0
		}
		labels[i], q.labelled = option, q.labelled || option != jev.NoLabel
	}
	return labels
}

// checkLabels looks at the labels as a whole, for signs that they were not read as they were meant.
func (l *loader) checkLabels() {
	l.checkSuspects()
	questions := l.scored()
	var unlabelled []string
	for _, q := range questions {
		if !q.labelled {
			unlabelled = append(unlabelled, q.id)
		}
		if q.firstLine > 0 && !q.lowest && !l.OneBased && !l.ZeroBased {
			l.failf(q.firstLine, "no label for %.60q is 0, so its scores could start at 0 or at 1; give %s or %s",
				q.id, setting.ZeroBased, setting.OneBased)
		}
	}
	none := len(unlabelled) == len(questions)
	if none && l.given && l.unasked != nil && len(l.State) == 0 {
		l.failf(l.unaskedLine,
			"the labels are for %s, but the questions are %s; give %s, or say with %s what to send",
			present.Quoted(l.unasked), present.Quoted(unlabelled), labelFlag(questions[0], l.unasked[0]), setting.State)
	}
	if l.unasked != nil {
		l.notef("labels for %s are ignored, and not sent: no such question is asked", present.Quoted(l.unasked))
	}
	if unlabelled != nil && none {
		l.notef("no case has a label, so no answer is scored; %s says where they are", setting.Label)
	} else if unlabelled != nil {
		l.notef("no case has a label for %s", present.Quoted(unlabelled))
	}
}
