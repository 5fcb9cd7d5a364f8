package document

import (
	"fmt"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/internal/textfile"
)

// A Kind is one of JSON's kinds of value.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// A Node is a value in a document. Do not change it: YAML aliases share nodes.
type Node struct {
	Kind Kind
	File string
	Line int    // where the value starts, or its key if it has one
	Key  string // its key as written, when it is a member of an object

	text     string // a scalar as written, without quotes
	children []*Node
}

// Is reports whether n is present and of this kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Members returns an object's members in order, each with its Key.
func (n *Node) Members() ([]*Node, error) { return n.childrenOf(Object, "an object") }

// Items returns a list's items in order.
func (n *Node) Items() ([]*Node, error) { return n.childrenOf(List, "a list") }

// Several is the items of a list, or else n alone.
func (n *Node) Several() []*Node {
	items, err := n.Items()
	if err != nil {
		return []*Node{n}
	}
	return items
}

// Keys lists those of the members.
func Keys(members []*Node) (keys []string) {
	for _, m := range members {
		keys = append(keys, m.Key)
	}
	return keys
}

func (n *Node) childrenOf(kind Kind, want string) ([]*Node, error) {
	switch {
	case n == nil:
		return nil, nil
	case n.Kind != kind:
		return nil, n.Want(want)
	}
	return n.children, nil
}

// Errorf returns an error that prints as file:line: cause. n must not be nil.
func (n *Node) Errorf(format string, args ...any) error {
	return textfile.Errorf(n.File, n.Line, format, args...)
}

// Want returns the error that n is not what is wanted, such as "a number from 0 to 1".
func (n *Node) Want(what string) error {
	if n.Key == "" {
		return n.Errorf("want %s, not %v", what, n)
	}
	return n.Errorf("%.60q is %v; want %s", n.Key, n, what)
}

// String describes n for a message, briefly and without control characters.
func (n *Node) String() string {
	switch {
	case n == nil || n.Kind == Null:
		return "null"
	case n.Kind == Object:
		return "an object"
	case n.Kind == List:
		return "a list"
	case n.Kind == String:
		return fmt.Sprintf("%.60q", n.text)
	}
	return fmt.Sprintf("%.60s", n.text)
}

// JSON returns n as compact JSON, with the order of keys and the spelling of numbers kept.
// An absent node gives nil.
func (n *Node) JSON() []byte {
	if n == nil {
		return nil
	}
	return n.AppendJSON(nil)
}

// AppendJSON appends what JSON returns. n must not be nil.
func (n *Node) AppendJSON(dst []byte) []byte {
	switch n.Kind {
	case Null:
		return append(dst, "null"...)
	case Bool, Number:
		return append(dst, n.text...)
	case String:
		dst, _ = jsontext.AppendQuote(dst, n.text) // it replaces invalid UTF-8, its only error
		return dst
	}
	brackets := "[]"
	if n.Kind == Object {
		brackets = "{}"
	}
	dst = append(dst, brackets[0])
	for i, child := range n.children {
		if i > 0 {
			dst = append(dst, ',')
		}
		if n.Kind == Object {
			dst, _ = jsontext.AppendQuote(dst, child.Key)
			dst = append(dst, ':')
		}
		dst = child.AppendJSON(dst)
	}
	return append(dst, brackets[1])
}
