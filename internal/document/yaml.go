package document

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/goccy/go-json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/jevprobe/probe/internal/textfile"
)

// ParseYAML is Parse for text that is known to be YAML.
func ParseYAML(file string, text []byte) (*Node, error) {
	if textfile.Size(len(text)) > maxSize {
		return nil, textfile.Errorf(file, 0, "the file is larger than the limit of %v for YAML", maxSize)
	}
	var body *yaml.Node
	for dec := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		err := dec.Decode(&doc)
		switch {
		case errors.Is(err, io.EOF) && body == nil:
			return nil, emptyError(file)
		case errors.Is(err, io.EOF):
			b := yamlBuilder{file: file, anchors: map[*yaml.Node]anchor{}}
			return b.node(body, 0)
		case err != nil:
			return nil, yamlError(file, text, err)
		case len(doc.Content) == 0 || doc.Content[0].Kind == yaml.ScalarNode && doc.Content[0].Value == "":
		case body != nil:
			return nil, textfile.Errorf(file, doc.Content[0].Line, "a second YAML document starts here; want one")
		default:
			body = doc.Content[0]
		}
	}
}

// YAML rewrites JSON as YAML, with its keys in order.
func YAML(json []byte) ([]byte, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(json, &root); err != nil {
		return nil, err
	}
	clearStyle(&root)
	return yaml.Dump(&root, yaml.WithLineWidth(-1), yaml.WithQuotePreference(yaml.QuoteDouble))
}

// clearStyle drops JSON's brackets, and the quotes that YAML does not need.
func clearStyle(n *yaml.Node) {
	n.Style = 0
	for _, child := range n.Content {
		clearStyle(child)
	}
}

func yamlError(file string, text []byte, err error) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return textfile.Errorf(file, 0, "not valid YAML: %w", err)
	}
	line := min(load.Mark.Line, bytes.Count(bytes.TrimRight(text, jsonSpace), []byte{'\n'})+1)
	if strings.Contains(load.Message, "max depth") {
		return depthError(file, line)
	}
	return textfile.Errorf(file, line, "not valid YAML: %s", cmp.Or(yamlMistake(text, line), load.Message))
}

type yamlBuilder struct {
	file    string
	anchors map[*yaml.Node]anchor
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

func (b *yamlBuilder) node(source *yaml.Node, depth int) (*Node, error) {
	if source.Anchor == "" {
		return b.build(source, depth)
	}
	size, deepest := b.size, b.deepest
	b.deepest = depth
	n, err := b.build(source, depth)
	b.anchors[source] = anchor{node: n, size: b.size - size, height: b.deepest - depth}
	b.deepest = max(b.deepest, deepest)
	return n, err
}

func (b *yamlBuilder) build(source *yaml.Node, depth int) (*Node, error) {
	n := &Node{File: b.file, Line: source.Line}
	// Dropping the tag would turn the expression !urgent into its opposite, or into nothing.
	if strings.HasPrefix(source.Tag, "!") && !strings.HasPrefix(source.Tag, "!!") {
		return nil, n.Errorf("YAML takes %.60q for a tag; put text that starts with ! in quotes", source.Tag)
	}
	b.size += textfile.Size(2 + len(source.Value))
	switch source.Kind {
	case yaml.AliasNode:
		return b.alias(source, depth)
	case yaml.MappingNode:
		return n, b.object(n, source.Content, depth+1)
	case yaml.SequenceNode:
		return n, b.list(n, source.Content, depth+1)
	}
	n.Kind, n.text = scalarOf(source)
	return n, nil
}

// scalarOf takes as a number only what JSON would: 007, 0x1F and 1_000 stay as they were typed.
func scalarOf(source *yaml.Node) (Kind, string) {
	value, tag := jsontext.Value(source.Value), source.ShortTag()
	text := strings.ToLower(source.Value)
	switch {
	case tag == "!!null":
		return Null, ""
	case tag == "!!bool" && (text == "true" || text == "false"):
		return Bool, text
	case (source.Style == 0 || tag != "!!str") && value.Kind() == '0' && value.IsValid():
		return Number, strings.TrimSpace(source.Value)
	}
	return String, source.Value
}

func (b *yamlBuilder) reach(depth, line int) error {
	b.deepest = max(b.deepest, depth)
	if depth > maxDepth {
		return depthError(b.file, line)
	}
	return nil
}

func (b *yamlBuilder) alias(source *yaml.Node, depth int) (*Node, error) {
	a, ok := b.anchors[source.Alias]
	if !ok {
		return nil, textfile.Errorf(b.file, source.Line, "the alias %.60q is inside its own anchor", source.Value)
	}
	b.size += a.size
	b.aliased += a.size
	if b.aliased > maxSize {
		return nil, textfile.Errorf(b.file, source.Line, "aliases expand to more than the limit of %v", maxSize)
	}
	n := *a.node
	n.Key, n.Line = "", source.Line
	return &n, b.reach(depth+a.height, source.Line)
}

func (b *yamlBuilder) list(n *Node, items []*yaml.Node, depth int) error {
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

// object builds n from keys and values, which alternate in content.
func (b *yamlBuilder) object(n *Node, content []*yaml.Node, depth int) error {
	n.Kind = Object
	if err := b.reach(depth, n.Line); err != nil {
		return err
	}
	own, mergeAt := make(map[string]*Node, len(content)/2), -1
	for pair := range slices.Chunk(content, 2) {
		m, err := b.member(pair[0], pair[1], depth)
		if err != nil {
			return err
		}
		first := own[m.Key]
		if first != nil {
			return duplicateError(m, first)
		}
		if m.Key == "<<" && pair[0].Style == 0 {
			mergeAt = len(n.children)
		}
		own[m.Key], n.children = m, append(n.children, m)
	}
	if mergeAt >= 0 {
		return merge(n, mergeAt, own)
	}
	return nil
}

func (b *yamlBuilder) member(keySource, valueSource *yaml.Node, depth int) (*Node, error) {
	key, err := b.node(keySource, depth)
	if err != nil {
		return nil, err
	}
	if key.Kind == Object && keySource.Style == yaml.FlowStyle {
		return nil, key.Errorf("%s", quoteHole)
	}
	if key.Kind == List || key.Kind == Object {
		return nil, key.Want("text as a key")
	}
	m, err := b.node(valueSource, depth)
	if err != nil {
		return nil, err
	}
	m.Key, m.Line = key.text, key.Line
	if key.Kind == Null {
		m.Key = keySource.Value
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
