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
			root := b.node(body, 0)
			return root, b.err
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

// A yamlBuilder keeps its first error, and then builds no more.
type yamlBuilder struct {
	err     error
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

func (b *yamlBuilder) fail(err error) { b.err = cmp.Or(b.err, err) }

func (b *yamlBuilder) node(source *yaml.Node, depth int) *Node {
	n, size, deepest := &Node{File: b.file, Line: source.Line}, b.size, b.deepest
	b.size, b.deepest = size+textfile.Size(2+len(source.Value)), depth
	switch {
	case b.err != nil:
	case strings.HasPrefix(source.Tag, "!") && !strings.HasPrefix(source.Tag, "!!"):
		// Dropping the tag would turn the expression !urgent into its opposite, or into nothing.
		b.fail(n.Errorf("YAML takes %.60q for a tag; put text that starts with ! in quotes", source.Tag))
	case source.Kind == yaml.AliasNode:
		b.alias(n, source, depth)
	case source.Kind == yaml.MappingNode:
		b.reach(depth+1, n)
		b.object(n, source.Content, depth+1)
	case source.Kind == yaml.SequenceNode:
		b.reach(depth+1, n)
		n.Kind = List
		for _, item := range source.Content {
			n.children = append(n.children, b.node(item, depth+1))
		}
	default:
		n.Kind, n.text = scalarOf(source)
	}
	if source.Anchor != "" {
		b.anchors[source] = anchor{node: n, size: b.size - size, height: b.deepest - depth}
	}
	b.deepest = max(b.deepest, deepest)
	return n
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

func (b *yamlBuilder) reach(depth int, n *Node) {
	b.deepest = depth
	if depth > maxDepth {
		b.fail(depthError(b.file, n.Line))
	}
}

func (b *yamlBuilder) alias(n *Node, source *yaml.Node, depth int) {
	a, ok := b.anchors[source.Alias]
	b.size, b.aliased = b.size+a.size, b.aliased+a.size
	switch {
	case !ok:
		b.fail(n.Errorf("the alias %.60q is inside its own anchor", source.Value))
	case b.aliased > maxSize:
		b.fail(n.Errorf("aliases expand to more than the limit of %v", maxSize))
	default:
		n.Kind, n.text, n.children = a.node.Kind, a.node.text, a.node.children
		b.reach(depth+a.height, n)
	}
}

// object builds n from keys and values, which alternate in content.
func (b *yamlBuilder) object(n *Node, content []*yaml.Node, depth int) {
	n.Kind = Object
	own, mergeAt := make(map[string]*Node, len(content)/2), -1
	for pair := range slices.Chunk(content, 2) {
		key := b.key(pair[0], depth)
		m := b.node(pair[1], depth)
		m.Key, m.Line = key, pair[0].Line
		if own[key] != nil {
			b.fail(duplicateError(m, own[key]))
		}
		if key == "<<" && pair[0].Style == 0 {
			mergeAt = len(n.children)
		}
		own[key], n.children = m, append(n.children, m)
	}
	if mergeAt >= 0 {
		n.children = slices.Replace(n.children, mergeAt, mergeAt+1, b.merged(own["<<"], own)...)
	}
}

func (b *yamlBuilder) key(source *yaml.Node, depth int) string {
	key := b.node(source, depth)
	switch {
	case key.Kind == Null:
		return source.Value
	case key.Kind == Object && source.Style == yaml.FlowStyle:
		b.fail(key.Errorf("%s", quoteHole))
	case key.Kind == List || key.Kind == Object:
		b.fail(key.Want("text as a key"))
	}
	return key.text
}

// merged lists the members under a key << that its own object lacks.
func (b *yamlBuilder) merged(under *Node, own map[string]*Node) (merged []*Node) {
	for _, source := range under.Several() {
		members, err := source.Members()
		b.fail(err)
		for _, m := range members {
			if own[m.Key] == nil {
				own[m.Key], merged = m, append(merged, m)
			}
		}
	}
	return merged
}
