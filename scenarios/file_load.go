package scenarios

import (
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/shape"
)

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
	if n == nil {
		return ""
	}
	items := []*document.Node{n}
	if n.Is(document.List) {
		items = r.items(n)
	}
	var parts []string
	for _, item := range items {
		if item.Is(document.Object) {
			r.only(item, "duration", "rate")
			parts = append(parts, take(r, r.need(item, "duration").Text)+":"+take(r, r.need(item, "rate").Text))
		} else {
			parts = append(parts, take(r, item.Text))
		}
	}
	text := strings.Join(parts, ",")
	if _, err := shape.ParseStages(text); err != nil {
		r.fail(n.Errorf("%w", err))
	}
	return text
}
