package script

import (
	"fmt"
	"reflect"
	"regexp"
	"regexp/syntax"
	"slices"

	"github.com/expr-lang/expr/ast"

	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// The limits on one run of an expression. Expr bounds only what it allocates, but a list that holds
// another twice costs nothing to make, and twice as much to go through.
const (
	maxTurns   = 1_000_000          // of its loops
	maxWork    = 128 * textfile.MiB // of values that it goes through
	maxDepth   = 1000               // of a value
	maxPattern = 4096               // characters
)

// A meter counts an expression's work. Its methods panic past a limit, which Expr returns as an error.
type meter struct {
	turns, work int

	pattern *regexp.Regexp // the last one used
	states  int            // in its program
}

func (m *meter) turn() bool {
	m.turns++
	if m.turns > maxTurns {
		panic(fmt.Sprintf("the expression loops more than %d times", maxTurns))
	}
	return true
}

func (m *meter) spend(work int) {
	m.work += work
	if m.work > int(maxWork) {
		panic(fmt.Sprintf("the expression goes through more than %v of values", maxWork))
	}
}

// whole charges for going through all of v.
func (m *meter) whole(v any) any {
	var s size
	if !s.add(v, 0) {
		panic(errTooLarge.Error())
	}
	m.spend(16*s.items + s.bytes)
	return v
}

// text charges for a string, whose characters must be counted to find its length.
func (m *meter) text(v any) any {
	if s, ok := v.(string); ok {
		m.spend(len(s))
	}
	return v
}

// list is whole for all but a map, in which a key is found at once.
func (m *meter) list(v any) any {
	if _, ok := v.(map[string]any); ok {
		return v
	}
	return m.whole(v)
}

// pairs charges for uniq, which compares each item with those before it, unless both are strings.
func (m *meter) pairs(v any) any {
	before := m.work
	m.whole(v)
	list := reflect.ValueOf(v)
	items, mixed := v.([]any)
	if _, ok := v.([]string); ok || list.Kind() != reflect.Slice {
		return v
	}
	if !mixed || slices.ContainsFunc(items, func(item any) bool { _, ok := item.(string); return !ok }) {
		m.spend(list.Len() / 2 * (m.work - before))
	}
	return v
}

// matches is the operator, charged for its worst case: every state of the pattern at every character.
func (m *meter) matches(text, pattern any) bool {
	if text == nil || pattern == nil {
		return false
	}
	if m.pattern == nil || m.pattern.String() != pattern.(string) {
		if len(pattern.(string)) > maxPattern {
			panic(fmt.Sprintf("the pattern is longer than %d characters", maxPattern))
		}
		m.pattern = regexp.MustCompile(pattern.(string))
		parsed, _ := syntax.Parse(pattern.(string), syntax.Perl) // it has just compiled
		program, _ := syntax.Compile(parsed.Simplify())
		m.states = len(program.Inst)
	}
	const toCompile = 64 // charged each time, so that no run depends on the one before
	m.spend(m.states * (toCompile + len(text.(string))))
	return m.pattern.MatchString(text.(string))
}

var errTooLarge = fmt.Errorf("%w, or more than %d levels deep", value.ErrTooLarge, maxDepth)

// A size is what a value holds, counting a part once for each place that it has.
type size struct{ items, maps, bytes int }

// json is the least that such a value takes as JSON, about.
func (s *size) json() int { return 4*s.items + s.bytes }

// memory is about what it takes in Go.
func (s *size) memory() int { return 24*s.items + 320*s.maps + s.bytes }

// add counts v in. It stops, and is false, once a limit is passed.
func (s *size) add(v any, depth int) bool {
	s.items++
	switch v := v.(type) {
	case nil, bool, int, float64:
	case string:
		s.bytes += len(v)
	case []int:
		s.items += len(v)
	case []any:
		return depth < maxDepth && !slices.ContainsFunc(v, func(item any) bool { return !s.add(item, depth+1) })
	case map[string]any:
		s.maps++
		for key, item := range v {
			s.bytes += len(key)
			if depth >= maxDepth || !s.add(item, depth+1) {
				return false
			}
		}
	default:
		return depth < maxDepth && s.addOther(reflect.ValueOf(v), depth+1)
	}
	return s.json() <= int(value.MaxSize)
}

// addOther is for the lists and maps of other types that some builtins give.
// It does not range over an iterator, which would move every size to the heap.
func (s *size) addOther(v reflect.Value, depth int) bool {
	switch v.Kind() {
	case reflect.Map:
		for member := v.MapRange(); member.Next(); {
			if !s.add(member.Key().Interface(), depth) || !s.add(member.Value().Interface(), depth) {
				return false
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			if !s.add(v.Index(i).Interface(), depth) {
				return false
			}
		}
	}
	return true
}

// A meterPatch has an expression call its meter wherever the work depends on a value's size.
type meterPatch struct{}

func (meterPatch) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		n.Node = &ast.SequenceNode{Nodes: []ast.Node{call("$turn"), n.Node}}
	case *ast.BuiltinNode:
		meterBuiltin(n)
	case *ast.CallNode: // a method of a date or a duration
		for i := range n.Arguments {
			charge("$whole", &n.Arguments[i])
		}
	case *ast.MemberNode:
		charge("$whole", &n.Property)
	case *ast.PairNode:
		charge("$whole", &n.Key)
	case *ast.BinaryNode:
		switch n.Operator {
		case "matches":
			ast.Patch(node, call("$matches", n.Left, n.Right))
		case "==", "!=", "<", "<=", ">", ">=", "startsWith", "endsWith":
			if isSmall(n.Left) || isSmall(n.Right) {
				return
			}
			fallthrough
		case "contains":
			charge("$whole", &n.Left)
			charge("$whole", &n.Right)
		case "in":
			charge("$whole", &n.Left)
			if span, ok := n.Right.(*ast.BinaryNode); !ok || span.Operator != ".." { // Expr need not make a range
				charge("$list", &n.Right)
			}
		}
	}
}

func meterBuiltin(n *ast.BuiltinNode) {
	for i := range n.Arguments {
		argument := &n.Arguments[i]
		predicate, isPredicate := (*argument).(*ast.PredicateNode)
		switch {
		case isPredicate && (n.Name == "groupBy" || n.Name == "sortBy"):
			charge("$whole", &predicate.Node)
		case isPredicate, i == 0 && hasPredicate(n): // its turns are counted
		case i == 0 && slices.Contains([]string{"len", "first", "last", "get", "type"}, n.Name):
			charge("$text", argument)
		case n.Name == "uniq":
			charge("$pairs", argument)
		default:
			charge("$whole", argument)
		}
	}
}

func hasPredicate(n *ast.BuiltinNode) bool {
	return slices.ContainsFunc(n.Arguments, func(a ast.Node) bool { _, ok := a.(*ast.PredicateNode); return ok })
}

// charge passes a node's value through a method of the meter.
func charge(method string, node *ast.Node) {
	if !isSmall(*node) {
		ast.Patch(node, call(method, *node))
	}
}

// isSmall reports whether a node is a number, a short string or the like, whatever the input.
func isSmall(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.NilNode, *ast.BoolNode, *ast.IntegerNode, *ast.FloatNode, *ast.UnaryNode:
		return true
	case *ast.StringNode:
		return len(n.Value) <= 64
	}
	return false
}

func call(name string, arguments ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: arguments}
}
