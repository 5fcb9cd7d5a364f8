package script

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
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
	meter
	vm vm.VM
}

func newMachine(reads int) *machine {
	m := &machine{reads: make([]any, reads)}
	m.env = map[string]any{
		"$reads": m.reads, "$turn": m.turn, "$matches": m.matches,
		"$whole": m.whole, "$list": m.list, "$text": m.text, "$pairs": m.pairs,
	}
	return m
}

func (m *machine) run(program *vm.Program, paths []Path, env Env) (any, error) {
	m.turns, m.work = 0, 0
	defer clear(m.reads)
	left := int(maxWork) / 4
	for i, path := range paths {
		v, size, err := value.Plain(env.Lookup(path))
		if err != nil {
			return nil, err
		}
		m.reads[i], left = v, left-size
		if left < 0 {
			return nil, fmt.Errorf("the expression reads more than %v", maxWork/4)
		}
	}
	result, err := m.vm.Run(program, m.env)
	if err != nil {
		return nil, oneLine(err)
	}
	var s size
	if !s.add(result, 0) {
		return nil, errTooLarge
	}
	return result, env.Hold(s.memory())
}

// Expression compiles source in the language of expr-lang.org.
func Expression(source string, roots []string) (*Program, error) {
	// The meter hides the types of what it passes on, so they are checked without it.
	_, _, _, err := compile(source, roots)
	if err != nil {
		return nil, err
	}
	program, finder, literal, err := compile(source, roots, expr.Patch(meterPatch{}))
	if err != nil {
		return nil, err
	}
	machines := sync.Pool{New: func() any { return newMachine(len(finder.paths)) }}
	run := func(env Env) (any, error) {
		m := machines.Get().(*machine)
		defer machines.Put(m)
		result, err := m.run(program, finder.paths, env)
		return literal.restore(result), err
	}
	return &Program{Reads: finder.paths, Guarded: finder.guarded || finder.readsTested(), Run: run}, nil
}

func compile(source string, roots []string, more ...expr.Option) (*vm.Program, *pathFinder, *objectLiteral, error) {
	finder := &pathFinder{roots: roots, slots: map[ast.Node]int{}}
	literal := &objectLiteral{finder: finder}
	options := []expr.Option{
		expr.Env(newMachine(0).env), expr.Patch(finder), expr.Patch(literal),
		expr.DisableBuiltin("now"), // the wall clock would make a simulation differ from run to run
	}
	program, err := expr.Compile(source, append(options, more...)...)
	return program, finder, literal, cmp.Or(oneLine(err), finder.err)
}

// oneLine leaves out the excerpt that expr draws under its messages.
func oneLine(err error) error {
	if e, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("%s (at character %d)", e.Message, e.From+1)
	}
	return err
}

// A pathFinder replaces each run of constant members from a root, such as
// input.items[0].id, with one slot of machine.reads.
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
		return slices.ContainsFunc(p.paths, func(path Path) bool {
			return slices.Equal(tested, path[:min(len(path), len(tested))])
		})
	})
}

// Visit sees a node after its children.
func (p *pathFinder) Visit(node *ast.Node) {
	p.root = node
	switch n := (*node).(type) {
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
		if slices.Contains(p.roots, n.Name) || strings.HasPrefix(n.Name, "$") {
			p.err = fmt.Errorf("let cannot hide the name %q", n.Name)
		}
	case *ast.IdentifierNode:
		if strings.HasPrefix(n.Value, "$") {
			p.err = fmt.Errorf("unknown name %s", n.Value)
		}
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
