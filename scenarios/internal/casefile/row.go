package casefile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/timelog"
)

// A row is a case's fields, sorted by what they are for. A table's columns and an object's keys are read alike.
type row struct {
	*document.Node
	asked        *questionList
	id, at, file *document.Node
	iteration    *document.Node
	named        []*document.Node // those of Options.State; nil for one that it lacks
	labels       []written        // for each of asked
	rest         []*document.Node
	unplaced     []*document.Node // labels for no question that is asked
}

// add makes an object the next case.
func (l *loader) add(n *document.Node) error {
	if !n.Is(document.Object) {
		return n.Want(`a case: an object such as {"state": "..."}`)
	}
	asked, err := l.questionsFor(n)
	if err != nil {
		return err
	}
	l.labelCount += len(asked.all)
	if len(l.lines) == maxCases || l.labelCount > maxLabels {
		return n.Errorf("the file holds more than the limit of %d cases, or of %d questions over all cases; split it",
			maxCases, maxLabels)
	}
	r := &l.row
	*r = row{Node: n, asked: asked, named: r.named[:0], rest: r.rest[:0], labels: r.labels[:0]}
	r.labels = append(r.labels, make([]written, len(asked.all))...)
	if err := l.sortFields(r); err != nil {
		return err
	}
	if len(l.lines) == 0 {
		l.lookForTimes(r)
	}
	c := Case{Questions: asked.named}
	if c.Iteration, err = r.iteration.Text(); err != nil {
		return err
	}
	if c.ID, err = r.id.Text(); err != nil {
		return err
	}
	if c.At, c.HasAt, err = l.arrival(r.at); err != nil {
		return err
	}
	if c.State, err = l.stateOf(r); err != nil {
		return err
	}
	if c.Labels, err = l.readLabels(r); err != nil {
		return err
	}
	c.ID = strings.Clone(strings.TrimSpace(c.ID)) // a cell would keep its whole line in memory
	c.Iteration = strings.Clone(c.Iteration)
	l.set.Cases, l.lines = append(l.set.Cases, c), append(l.lines, n.Line)
	return nil
}

func (l *loader) sortFields(r *row) error {
	for _, key := range l.State {
		m := r.Member(key)
		r.named = append(r.named, m)
		l.keysFound[key] = l.keysFound[key] || m != nil
	}
	if err := l.takeFlagged(r); err != nil {
		return err
	}
	id, at, file := cmp.Or(r.Member("id"), r.Member("case_id")), r.Member("at_ms"), r.Member("state_file")
	members, _ := r.Members()
	for _, m := range members {
		if len(l.lines) == 0 || len(l.State)+len(l.Labels) > 0 {
			remember(&l.keys, m.Key)
		}
		f := l.field(m.Key)
		switch {
		case slices.Contains(r.named, m):
		case m == id:
			r.id = filled(m)
		case m == at:
			r.at = filled(m)
		case at != nil && document.SameKey(m.Key, timelog.IterationName):
			r.iteration = filled(m)
		case m == file:
			r.file = filled(m)
		case r.asked.flat && f.ofQuestion:
		case r.asked != l.common && isOneOf(m.Key, "question", "questions", "question_id"):
		default:
			if err := l.takeLabel(r, m, f); err != nil {
				return err
			}
		}
	}
	return l.checkUnplaced(r)
}

// filled takes a null as absent.
func filled(n *document.Node) *document.Node {
	if n.Is(document.Null) {
		return nil
	}
	return n
}

// checkNamed refuses a key or a question that the options name, and the files lack.
func (l *loader) checkNamed() error {
	for _, key := range slices.Concat(l.State, slices.Sorted(maps.Values(l.Labels))) {
		name := setting.Label
		if slices.Contains(l.State, key) {
			name = setting.State
		}
		if !l.keysFound[key] {
			return name.Wrap(l.errorf(0, "no case has %.60q; %s", key, present.Suggest(key, l.keys)))
		}
	}
	for _, id := range l.flagged {
		if !l.flagsUsed[id] {
			return setting.Label.Wrap(fmt.Errorf("there is no question %.60q; %s", id, present.Suggest(id, l.ids())))
		}
	}
	if l.sent != nil {
		l.notef("each state is an object of %s", present.Quoted(l.sent))
	}
	return nil
}
