package scenarios

import (
	"cmp"
	"maps"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/document"
)

// cases reads the keys of a scenario file that say where its cases are and how to read them.
func (r *reader) cases(n *document.Node) cases.Options {
	o := cases.Options{Cases: beside(n, r.text(n, "cases")), Questions: beside(n, r.text(n, "questions"))}
	keys := []*document.Node{n.Get("state")}
	if !keys[0].Is(document.String) {
		keys = r.items(keys[0])
	}
	for _, key := range keys {
		o.State = append(o.State, take(r, key.Text))
	}
	o.Labels = map[string]string{}
	for _, m := range take(r, n.Get("label").Members) {
		o.Labels[m.Key] = take(r, m.Text)
	}
	if n.Get("one_based") != nil {
		o.OneBased = take(r, n.Get("one_based").Bool)
		o.ZeroBased = !o.OneBased
	}
	return o
}

// casesUnder returns o, with what the file says wherever o says nothing.
func (f *file) casesUnder(o cases.Options) cases.Options {
	o.Cases, o.Questions = cmp.Or(o.Cases, f.cases.Cases), cmp.Or(o.Questions, f.cases.Questions)
	if len(o.State) == 0 {
		o.State = f.cases.State
	}
	labels := map[string]string{}
	maps.Copy(labels, f.cases.Labels)
	maps.Copy(labels, o.Labels)
	o.Labels = labels
	if !o.OneBased && !o.ZeroBased {
		o.OneBased, o.ZeroBased = f.cases.OneBased, f.cases.ZeroBased
	}
	return o
}
