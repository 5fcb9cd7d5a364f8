package scenarios

import (
	"slices"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// An outline is what is certain of a value before any run: a value with the
// same members, in which these two stand for the rest.
type (
	unknown  struct{}
	runInput struct{}
)

// outlines works them out, each node's input once.
type outlines map[*node]any

func (o outlines) input(n *node) any {
	if o[n] == nil {
		o[n] = o.findInput(n)
	}
	return o[n]
}

func (o outlines) findInput(n *node) any {
	if n.parent == nil {
		return runInput{}
	}
	switch parent := n.parent.spec.(type) {
	case *Walk:
		return unknown{}
	case *Chain:
		if n.index > 0 {
			return o.output(n.parent.children[n.index-1])
		}
	case *Decision:
		if own, ok := n.spec.(*Decision); parent.Shape != nil && (!ok || own.Shape == nil) {
			return codeOutline(parent.Shape)
		}
	}
	return o.input(n.parent)
}

func (o outlines) output(n *node) any {
	switch spec := n.spec.(type) {
	case *Ask:
		return answersOutline(n)
	case *Wait:
		return o.input(n)
	case *Emit:
		return codeOutline(spec.Value)
	case *Chain:
		return o.output(n.children[len(n.children)-1])
	case *Decision:
		return &value.Object{Keys: decisionKeys, Values: []any{"", unknown{}, answersOutline(n), unknown{}}}
	case *Parallel:
		if spec.Join == nil {
			return o.branches(n)
		}
	}
	return unknown{}
}

func (o outlines) branches(n *node) any {
	return &value.Object{Keys: n.edges(), Values: slice.Map(n.children, o.output)}
}

func answersOutline(n *node) any {
	switch {
	case n.decision != nil:
		return value.Blank(n.decision.policy.Questions)
	case n.queries[0].questions == nil:
		return unknown{}
	case n.queries[0].tier == "":
		return value.Blank(n.queries[0].questions)
	}
	answer := func(q *query) any { return value.At(value.Blank(q.questions), in(forkID)) }
	tiers := slice.Map(n.queries, func(q *query) string { return q.tier })
	return &value.Object{Keys: tiers, Values: slice.Map(n.queries, answer)}
}

// codeOutline knows the members of an object that is written out.
func codeOutline(code Code) any {
	keys, _ := code.(Fields)
	if text, ok := code.(JSON); ok && len(text) > 0 && text[0] == '{' {
		compact, _ := value.AppendJSON(nil, jsontext.Value(text)) // it has compiled, so it is valid
		keys = value.Keys(&value.Raw{JSON: string(compact)})
	}
	if keys == nil {
		return unknown{}
	}
	return &value.Object{Keys: keys, Values: slices.Repeat([]any{unknown{}}, len(keys))}
}
