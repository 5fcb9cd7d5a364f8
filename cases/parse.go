package cases

import (
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/jev"
)

// ParseQuestion reads one question, so that a scenario file takes it in every form that a questions file does.
func ParseQuestion(n *document.Node) (*jev.Question, error) {
	q, err := parseNamed(n)
	return q.Question, err
}
