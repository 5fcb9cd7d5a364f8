package casefile

import (
	"slices"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/label"
	"github.com/jevprobe/probe/jev"
)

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
