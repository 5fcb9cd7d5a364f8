package document

import (
	"bytes"
	"errors"
	"strings"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/jevprobe/probe/internal/textfile"
)

func parseYAML(file string, text []byte) (*Node, error) {
	if textfile.Size(len(text)) > MaxSize {
		return nil, textfile.Errorf(file, 0, "the file is larger than the limit of %v for YAML", MaxSize)
	}
	// The lexer miscounts lines that end in CRLF.
	tokens := lexer.Tokenize(string(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))))
	if err := checkNesting(file, tokens); err != nil {
		return nil, err
	}
	parsed, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		return nil, textfile.Errorf(file, syntax.GetToken().Position.Line, "not valid YAML: %s", syntax.GetMessage())
	} else if err != nil {
		return nil, textfile.Errorf(file, 0, "not valid YAML: %w", err)
	}
	var body ast.Node
	for _, doc := range parsed.Docs {
		if doc.Body == nil || doc.Body.Type() == ast.DirectiveType {
			continue
		}
		if body != nil {
			return nil, textfile.Errorf(file, lineOf(doc.Body), "a second YAML document starts here; want one")
		}
		body = doc.Body
	}
	if body == nil {
		return nil, emptyError(file)
	}
	b := yamlBuilder{file: file, anchors: map[string]anchor{}}
	return b.node(body, 0)
}

// checkNesting refuses deep nesting before the parser, whose time grows with its square, sees it.
func checkNesting(file string, tokens token.Tokens) error {
	var brackets, dashes int
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			if dashes++; t.Prev == nil || t.Prev.Position.Line != t.Position.Line {
				dashes = 1
			}
		}
		if max(brackets, dashes) > MaxDepth {
			return depthError(file, t.Position.Line)
		}
	}
	return nil
}

func lineOf(source ast.Node) int { return source.GetToken().Position.Line }

type yamlBuilder struct {
	file    string
	anchors map[string]anchor
	// size is about the bytes built so far, aliases expanded; aliased is the aliases' share of it.
	size, aliased textfile.Size
	deepest       int
}

// An anchor is a named node, with what an alias of it adds to the tree.
type anchor struct {
	node   *Node
	size   textfile.Size
	height int
}

func (b *yamlBuilder) node(source ast.Node, depth int) (*Node, error) {
	n := &Node{File: b.file, Line: lineOf(source)}
	b.size += 2
	switch source := source.(type) {
	case *ast.AnchorNode:
		return b.anchor(source, depth)
	case *ast.AliasNode:
		return b.alias(source, depth)
	case *ast.MappingKeyNode:
		return b.node(source.Value, depth)
	case *ast.TagNode:
		return b.tagged(source, depth)
	case *ast.MappingNode:
		return n, b.object(n, source.Values, depth+1)
	case *ast.MappingValueNode:
		return n, b.object(n, []*ast.MappingValueNode{source}, depth+1)
	case *ast.SequenceNode:
		return n, b.list(n, source.Values, depth+1)
	}
	n.Kind, n.text = scalarOf(source)
	b.size += textfile.Size(len(n.text))
	return n, nil
}

// scalarOf takes as a number only what JSON would: 007, 0x1F and 1_000 stay as they were typed.
func scalarOf(source ast.Node) (Kind, string) {
	t := source.GetToken()
	switch source := source.(type) {
	case *ast.NullNode:
		return Null, ""
	case *ast.BoolNode:
		return Bool, strings.ToLower(t.Value)
	case *ast.LiteralNode:
		return String, source.Value.Value
	}
	quoted := t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
	if value := jsontext.Value(t.Value); !quoted && value.Kind() == '0' && value.IsValid() {
		return Number, t.Value
	}
	return String, t.Value
}

func (b *yamlBuilder) tagged(source *ast.TagNode, depth int) (*Node, error) {
	tag := source.Start.Value
	if !strings.HasPrefix(tag, "!!") || source.Value == nil {
		return nil, textfile.Errorf(b.file, lineOf(source), "YAML takes %.60q for a tag; put text that starts with ! in quotes", tag)
	}
	n, err := b.node(source.Value, depth)
	if err == nil && tag == "!!str" && (n.Kind == Number || n.Kind == Bool) {
		n.Kind = String
	}
	return n, err
}

func (b *yamlBuilder) reach(depth, line int) error {
	if b.deepest = max(b.deepest, depth); depth > MaxDepth {
		return depthError(b.file, line)
	}
	return nil
}

func (b *yamlBuilder) anchor(source *ast.AnchorNode, depth int) (*Node, error) {
	size, deepest := b.size, b.deepest
	b.deepest = depth
	n, err := b.node(source.Value, depth)
	b.anchors[source.Name.GetToken().Value] = anchor{node: n, size: b.size - size, height: b.deepest - depth}
	b.deepest = max(b.deepest, deepest)
	return n, err
}

func (b *yamlBuilder) alias(source *ast.AliasNode, depth int) (*Node, error) {
	name, line := source.Value.GetToken().Value, lineOf(source)
	a, ok := b.anchors[name]
	if !ok {
		return nil, textfile.Errorf(b.file, line, "no anchor %.60q is complete before this alias", name)
	}
	b.size += a.size
	if b.aliased += a.size; b.aliased > MaxSize {
		return nil, textfile.Errorf(b.file, line, "aliases expand to more than the limit of %v", MaxSize)
	}
	n := *a.node
	n.Key, n.Line = "", line
	return &n, b.reach(depth+a.height, line)
}

func (b *yamlBuilder) list(n *Node, items []ast.Node, depth int) error {
	n.Kind = List
	if err := b.reach(depth, n.Line); err != nil {
		return err
	}
	for _, item := range items {
		child, err := b.node(item, depth)
		if err != nil {
			return err
		}
		n.children = append(n.children, child)
	}
	return nil
}

func (b *yamlBuilder) object(n *Node, pairs []*ast.MappingValueNode, depth int) error {
	n.Kind = Object
	if err := b.reach(depth, n.Line); err != nil {
		return err
	}
	own := make(map[string]*Node, len(pairs))
	for _, pair := range pairs {
		m, err := b.member(pair, depth)
		if err != nil {
			return err
		}
		if first := own[m.Key]; first != nil {
			return duplicateError(m, first)
		}
		own[m.Key] = m
		n.children = append(n.children, m)
	}
	for i, pair := range pairs {
		if pair.Key.IsMergeKey() {
			return merge(n, i, own)
		}
	}
	return nil
}

func (b *yamlBuilder) member(pair *ast.MappingValueNode, depth int) (*Node, error) {
	key, err := b.node(pair.Key, depth)
	if err != nil {
		return nil, err
	}
	if key.Kind == List || key.Kind == Object {
		return nil, key.Want("text as a key")
	}
	m, err := b.node(pair.Value, depth)
	if err != nil {
		return nil, err
	}
	m.Key, m.Line = key.text, key.Line
	if key.Kind == Null {
		m.Key = pair.Key.GetToken().Value
	}
	return m, nil
}

// merge replaces n's member at, whose key is <<, by those members of its value that n lacks.
func merge(n *Node, at int, own map[string]*Node) error {
	sources := n.children[at : at+1]
	if sources[0].Kind == List {
		sources = sources[0].children
	}
	merged := n.children[:at:at]
	for _, source := range sources {
		members, err := source.Members()
		if err != nil {
			return err
		}
		for _, m := range members {
			if own[m.Key] == nil {
				own[m.Key] = m
				merged = append(merged, m)
			}
		}
	}
	merged = append(merged, n.children[at+1:]...)
	n.children = merged
	return nil
}
