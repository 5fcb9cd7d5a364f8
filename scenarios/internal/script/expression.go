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

// A machine runs one expression at a time. To the expression it is the environment.
type machine struct {
	Reads []any `expr:"$reads"`
	vm    vm.VM
}

var machines = sync.Pool{New: func() any { return new(machine) }}

// Expression compiles source in the language of expr-lang.org.
func Expression(source string, roots []string) (*Program, error) {
	finder := &pathFinder{roots: roots, slots: map[ast.Node]int{}}
	// The wall clock would make a simulation differ from run to run.
	program, err := expr.Compile(source, expr.Env(&machine{}), expr.Patch(finder), expr.DisableBuiltin("now"))
	if err != nil {
		return nil, oneLine(err)
	}
	if finder.err != nil {
		return nil, finder.err
	}
	paths := finder.paths
	return &Program{Reads: paths, Run: func(env Env) (any, error) {
		m := machines.Get().(*machine)
		defer machines.Put(m)
		m.Reads = m.Reads[:0]
		for _, path := range paths {
			v, err := value.Plain(env.Lookup(path))
			if err != nil {
				return nil, err
			}
			m.Reads = append(m.Reads, v)
		}
		result, err := m.vm.Run(program, m)
		return result, oneLine(err)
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
// input.items[0].id, with one slot of machine.Reads.
type pathFinder struct {
	roots []string
	paths []Path
	slots map[ast.Node]int
	err   error
}

// Visit sees a node after its children.
func (p *pathFinder) Visit(node *ast.Node) {
	switch n := (*node).(type) {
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
