package script

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"github.com/jevprobe/probe/scenarios/internal/value"
)

// A machine runs one expression at a time.
type machine struct {
	env   map[string]any // a map, since Expr copies a struct's field each time it reads it
	reads []any
	steps int
	vm    vm.VM
}

// maxSteps bounds the turns of an expression's loops. Expr bounds only its memory.
const maxSteps = 1_000_000

func newMachine(reads int) *machine {
	m := &machine{reads: make([]any, reads)}
	m.env = map[string]any{"$reads": m.reads, "$step": m.step}
	return m
}

func (m *machine) step() bool {
	if m.steps++; m.steps > maxSteps {
		panic(fmt.Sprintf("the expression loops more than %d times", maxSteps)) // Expr returns it as an error
	}
	return true
}

// Expression compiles source in the language of expr-lang.org.
func Expression(source string, roots []string) (*Program, error) {
	finder := &pathFinder{roots: roots, slots: map[ast.Node]int{}}
	literal := &objectLiteral{finder: finder}
	// The wall clock would make a simulation differ from run to run.
	program, err := expr.Compile(source, expr.Env(newMachine(0).env), expr.Patch(finder), expr.Patch(literal), expr.DisableBuiltin("now"))
	if err != nil {
		return nil, oneLine(err)
	}
	if finder.err != nil {
		return nil, finder.err
	}
	paths := finder.paths
	machines := sync.Pool{New: func() any { return newMachine(len(paths)) }}
	return &Program{Reads: paths, Guarded: finder.guarded || finder.readsTested(), Run: func(env Env) (any, error) {
		m := machines.Get().(*machine)
		defer machines.Put(m)
		m.steps = 0
		for i, path := range paths {
			v, err := value.Plain(env.Lookup(path))
			if err != nil {
				return nil, err
			}
			m.reads[i] = v
		}
		result, err := m.vm.Run(program, m.env)
		return literal.restore(result), oneLine(err)
	}}, nil
}

// oneLine leaves out the excerpt that expr draws under its messages.
func oneLine(err error) error {
	if e, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("%s (at character %d)", e.Message, e.From+1)
	}
	return err
}

// A pathFinder replaces each run of constant members from a root, such as
// input.items[0].id, with one slot of machine.reads. It also has each loop call machine.step.
type pathFinder struct {
	roots   []string
	paths   []Path
	slots   map[ast.Node]int
	tested  []Path // as "name" in input tests input.name
	guarded bool
	root    *ast.Node // visited last
	err     error
}

func (p *pathFinder) readsTested() bool {
	return slices.ContainsFunc(p.tested, func(tested Path) bool {
		return slices.ContainsFunc(p.paths, func(path Path) bool { return slices.Equal(tested, path[:min(len(path), len(tested))]) })
	})
}

// Visit sees a node after its children.
func (p *pathFinder) Visit(node *ast.Node) {
	p.root = node
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		n.Node = &ast.SequenceNode{Nodes: []ast.Node{&ast.CallNode{Callee: &ast.IdentifierNode{Value: "$step"}}, n.Node}}
	case *ast.NilNode, *ast.ChainNode:
		p.guarded = true
	case *ast.BinaryNode:
		p.guarded = p.guarded || n.Operator == "??"
		if i, ok := p.slots[n.Right]; ok && n.Operator == "in" {
			if name, ok := n.Left.(*ast.StringNode); ok {
				p.tested = append(p.tested, append(slices.Clone(p.paths[i]), name.Value))
			}
		}
	case *ast.VariableDeclaratorNode:
		if slices.Contains(p.roots, n.Name) {
			p.err = fmt.Errorf("let cannot hide the name %q", n.Name)
		}
	case *ast.IdentifierNode:
		if slices.Contains(p.roots, n.Value) {
			slot := &ast.MemberNode{Node: &ast.IdentifierNode{Value: "$reads"}, Property: &ast.IntegerNode{Value: len(p.paths)}}
			p.slots[slot], p.paths = len(p.paths), append(p.paths, Path{n.Value})
			ast.Patch(node, slot)
		}
	case *ast.MemberNode:
		i, ok := p.slots[n.Node]
		if !ok || n.Method {
			return
		}
		switch property := n.Property.(type) {
		case *ast.StringNode:
			p.paths[i] = append(p.paths[i], property.Value)
		case *ast.IntegerNode:
			p.paths[i] = append(p.paths[i], strconv.Itoa(property.Value))
		default:
			return
		}
		ast.Patch(node, n.Node)
	}
}
