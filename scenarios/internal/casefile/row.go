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
	"github.com/jevprobe/probe/internal/textfile"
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
func (l *loader) add(n *document.Node) {
	if !n.Is(document.Object) {
		l.fail(n.Want(`a case: an object such as {"state": "..."}`))
	}
	asked := l.questionsFor(n)
	l.labelCount += len(asked.all)
	if len(l.set.Cases) == maxCases || l.labelCount > maxLabels {
		l.failf(n.Line, "the file holds more than the limit of %d cases, or of %d questions over all cases; split it",
			maxCases, maxLabels)
	}
	if l.err != nil {
		return
	}
	r := &l.row
	*r = row{Node: n, asked: asked, named: r.named[:0], rest: r.rest[:0], labels: r.labels[:0]}
	r.labels = append(r.labels, make([]written, len(asked.all))...)
	l.sortFields(r)
	if len(l.set.Cases) == 0 {
		l.hasTime = len(l.State) == 0 && r.First("state", "state_file") == nil && timelog.Candidates(n) != nil
	}
	c := Case{Questions: asked.named, line: n.Line, place: len(l.set.Cases)}
	// A cell would keep its whole line in memory.
	c.Iteration, c.ID = strings.Clone(l.text(r.iteration)), strings.Clone(strings.TrimSpace(l.text(r.id)))
	c.At, c.HasAt = l.arrival(r.at)
	c.State, c.Labels = l.stateOf(r), l.readLabels(r)
	l.set.Cases = append(l.set.Cases, c)
}

func (l *loader) sortFields(r *row) {
	for _, key := range l.State {
		m := r.Member(key)
		r.named = append(r.named, m)
		l.keysFound[key] = l.keysFound[key] || m != nil
	}
	l.takeFlagged(r)
	id, at, file := cmp.Or(r.Member("id"), r.Member("case_id")), r.Member("at_ms"), r.Member("state_file")
	members, _ := r.Members()
	for _, m := range members {
		if len(l.set.Cases) == 0 || len(l.State)+len(l.Labels) > 0 {
			remember(&l.keys, m.Key)
		}
		f := l.field(m.Key)
		switch {
		case slices.Contains(r.named, m):
		case m == id:
			r.id = m.Filled()
		case m == at:
			r.at = m.Filled()
		case at != nil && document.SameKey(m.Key, timelog.IterationName):
			r.iteration = m.Filled()
		case m == file:
			r.file = m.Filled()
		case r.asked.flat && f.ofQuestion:
		case r.asked != l.common && isOneOf(m.Key, "question", "questions", "question_id"):
		default:
			l.takeLabel(r, m, f)
		}
	}
	l.checkUnplaced(r)
}

// checkNamed refuses a key or a question that the options name, and the files lack.
func (l *loader) checkNamed() {
	for _, key := range slices.Concat(l.State, slices.Sorted(maps.Values(l.Labels))) {
		name := setting.Label
		if slices.Contains(l.State, key) {
			name = setting.State
		}
		if !l.keysFound[key] {
			l.fail(name.Wrap(textfile.Errorf(l.Cases, 0, "no case has %.60q; %s", key, present.Suggest(key, l.keys))))
		}
	}
	for _, id := range l.flagged {
		if !l.flagsUsed[id] {
			l.fail(setting.Label.Wrap(fmt.Errorf("there is no question %.60q; %s", id, present.Suggest(id, l.ids()))))
		}
	}
	if l.sent != nil {
		l.notef("each state is an object of %s", present.Quoted(l.sent))
	}
}
