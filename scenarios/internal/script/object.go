package script

import (
	"maps"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/jevprobe/probe/scenarios/internal/value"
)

// An objectLiteral turns an expression that is one {key: value, ...} into the list of
// its values. Most joins and shapes are, and a map would cost as much as the rest of them.
type objectLiteral struct {
	finder *pathFinder // which has been over the tree
	keys   []string    // sorted, as a map's would be; nil for any other expression
}

func (o *objectLiteral) Visit(node *ast.Node) {
	literal, ok := (*node).(*ast.MapNode)
	if !ok || node != o.finder.root {
		return
	}
	members := map[string]ast.Node{}
	for _, member := range literal.Pairs {
		pair := member.(*ast.PairNode)
		if key, ok := pair.Key.(*ast.StringNode); ok {
			members[key.Value] = pair.Value
		}
	}
	if len(members) == 0 || len(members) < len(literal.Pairs) { // a key is computed or repeated
		return
	}
	o.keys = slices.Sorted(maps.Keys(members))
	values := new(ast.ArrayNode)
	for _, key := range o.keys {
		values.Nodes = append(values.Nodes, members[key])
	}
	ast.Patch(node, values)
}

// restore makes the expression's result what it would have been.
func (o *objectLiteral) restore(result any) any {
	if values, ok := result.([]any); ok && o.keys != nil {
		return &value.Object{Keys: o.keys, Values: values}
	}
	return result
}
