package scenarios

import (
	"path/filepath"
	"strings"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/slice"
)

// defaults reads the keys that stand for flags.
func (r *reader) defaults(n *document.Node, f *file) {
	load := n.Get("load")
	r.only(load, "iterations", "rate", "duration", "arrivals", "stages", "concurrency", "deadline")
	d := Defaults{
		Retry: r.oneOf(n, "retry", dispatch.Presets()), Profile: r.text(n, "profile"),
		Iterations: r.int(load, "iterations"), Concurrency: r.int(load, "concurrency"),
		Rate: r.rate(load.Get("rate")), Stages: r.stages(load.Get("stages")),
		Arrivals: r.oneOf(load, "arrivals", shape.Patterns),
		Duration: r.duration(load, "duration"), Deadline: r.duration(load, "deadline"),
	}
	for _, key := range []string{"iterations", "concurrency"} {
		if load.Get(key) != nil && r.float(load, key) <= 0 {
			r.fail(load.Get(key).Want("a number above 0"))
		}
	}
	if d.Concurrency > 0 && (d.Rate > 0 || d.Arrivals != "") {
		r.fail(load.Errorf("concurrency cannot go with rate or arrivals"))
	}
	if d.Stages != "" && (d.Rate > 0 || d.Concurrency > 0) {
		r.fail(load.Errorf("stages cannot go with rate or concurrency"))
	}
	if filepath.Ext(d.Profile) != "" {
		d.Profile = beside(n, d.Profile)
	}
	gates := n.Get("require").Several()
	d.Require = r.texts(gates)
	f.defaults, f.written = d, map[string]*document.Node{d.Profile: n.Get("profile")}
	for i, gate := range gates {
		f.written[d.Require[i]] = gate
	}
}

// rate reads a rate, with or without its unit. It is 0 if there is none.
func (r *reader) rate(n *document.Node) float64 {
	rate, err := shape.ParseRate(take(r, n.Text))
	if n != nil && (err != nil || !(rate > 0)) {
		r.fail(n.Want("a number above 0, or one with its unit, such as 6/m"))
	}
	return rate
}

// stages reads them as their flag has them, or as a list whose items are such text, or a duration and a rate.
func (r *reader) stages(n *document.Node) string {
	text := strings.Join(slice.Map(n.Several(), func(item *document.Node) string {
		if !item.Is(document.Object) {
			return take(r, item.Text)
		}
		r.only(item, "duration", "rate")
		return take(r, r.need(item, "duration").Text) + ":" + take(r, r.need(item, "rate").Text)
	}), ",")
	if _, err := shape.ParseStages(text); n != nil && err != nil {
		r.fail(n.Errorf("%w", err))
	}
	return text
}
