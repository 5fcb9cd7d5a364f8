package scenarios

import (
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/casefile"
)

// A reader reads the values of a scenario file. It keeps the first error and
// carries on with zero values.
type reader struct {
	foreign bool // jevchain's format, in which unknown keys are ignored
	sources map[Node]*document.Node
	err     error
}

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func take[T any](r *reader, read func() (T, error)) T {
	v, err := read()
	r.fail(err)
	return v
}

func (r *reader) text(n *document.Node, key string) string   { return take(r, n.Get(key).Text) }
func (r *reader) int(n *document.Node, key string) int       { return take(r, n.Get(key).Int) }
func (r *reader) float(n *document.Node, key string) float64 { return take(r, n.Get(key).Float) }
func (r *reader) items(n *document.Node) []*document.Node    { return take(r, n.Items) }

func (r *reader) duration(n *document.Node, key string) time.Duration {
	return take(r, n.Get(key).Duration)
}

func (r *reader) texts(nodes []*document.Node) []string {
	return slice.Map(nodes, func(n *document.Node) string { return take(r, n.Text) })
}

// ifGiven is nil when the key is absent.
func ifGiven[T any](n *document.Node, key string, read func(*document.Node, string) T) *T {
	if n.Get(key) == nil {
		return nil
	}
	return new(read(n, key))
}

// need returns a member that must be there, if n is.
func (r *reader) need(n *document.Node, key string) *document.Node {
	if n == nil {
		return nil
	}
	return take(r, func() (*document.Node, error) { return n.Need(key) })
}

// only checks that n is absent or an object, and in our own format that it has no other keys.
func (r *reader) only(n *document.Node, keys ...string) {
	if r.foreign {
		take(r, n.Members)
	} else {
		r.fail(n.Only(keys...))
	}
}

// oneOf reads a word from a list, in any letter case.
func (r *reader) oneOf(n *document.Node, key string, known []string) string {
	word := strings.ToLower(strings.TrimSpace(r.text(n, key)))
	if n.Get(key) != nil && !slices.Contains(known, word) {
		r.fail(n.Get(key).Errorf("unknown %s %.60q; %s", key, word, present.Suggest(word, known)))
		return ""
	}
	return word
}

func (r *reader) question(n *document.Node) *jev.Question {
	if n == nil {
		return nil
	}
	r.only(n, "type", "instructions", "criteria", "question", "options", "levels", "choices")
	q, err := casefile.ParseQuestion(n)
	r.fail(err)
	return q.Question
}

func (r *reader) questions(n *document.Node) jev.Questions {
	named := func(m *document.Node) jev.Named { return jev.Named{ID: m.Key, Question: r.question(m)} }
	return slice.Map(take(r, n.Members), named)
}
