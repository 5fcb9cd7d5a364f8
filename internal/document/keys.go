package document

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/present"
)

// SameKey reports whether two keys of our own formats are the same: letter
// case, spaces, hyphens and underscores do not count.
func SameKey(a, b string) bool {
	for {
		a, b = trimFiller(a), trimFiller(b)
		if a == "" || b == "" {
			return a == b
		}
		if lower(a[0]) != lower(b[0]) {
			return false
		}
		a, b = a[1:], b[1:]
	}
}

func trimFiller(key string) string {
	for key != "" && (key[0] == '_' || key[0] == '-' || key[0] == ' ') {
		key = key[1:]
	}
	return key
}

func lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

// Member returns the member whose key is key, or else the first for which
// SameKey holds. It returns nil if there is none or n is not an object.
func (n *Node) Member(key string) *Node {
	if !n.Is(Object) {
		return nil
	}
	var loose *Node
	for _, m := range n.children {
		if m.Key == key {
			return m
		}
		if loose == nil && SameKey(m.Key, key) {
			loose = m
		}
	}
	return loose
}

// Get is Member, with a null taken as absent.
func (n *Node) Get(key string) *Node { return n.Member(key).Filled() }

// Filled takes a null as absent.
func (n *Node) Filled() *Node {
	if n.Is(Null) {
		return nil
	}
	return n
}

// First is Get for the first of these keys that n has.
func (n *Node) First(keys ...string) *Node {
	for _, key := range keys {
		m := n.Get(key)
		if m != nil {
			return m
		}
	}
	return nil
}

// Need is Get for a member that must be there. n must not be nil.
func (n *Node) Need(key string) (*Node, error) {
	if n.Kind != Object {
		return nil, n.Want(fmt.Sprintf("an object with the key %q", key))
	}
	m := n.Get(key)
	if m != nil {
		return m, nil
	}
	return nil, n.Errorf("%q is missing", key)
}

// Only checks that n is absent, or an object with no key but these, and none of them twice.
func (n *Node) Only(keys ...string) error {
	members, err := n.Members()
	if err != nil {
		return err
	}
	seen := make([]*Node, len(keys))
	for _, m := range members {
		i := slices.IndexFunc(keys, func(key string) bool { return SameKey(key, m.Key) })
		if i < 0 {
			return m.Errorf("unknown key %.60q; %s", m.Key, present.Suggest(m.Key, keys))
		}
		if seen[i] != nil {
			return duplicateError(m, seen[i])
		}
		seen[i] = m
	}
	return nil
}

func duplicateError(second, first *Node) error {
	return second.Errorf("the key %.60q is already on line %d", second.Key, first.Line)
}
