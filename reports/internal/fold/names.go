package fold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/reports/internal/summary"
)

// names counts how often each name was seen. Those past maxNames count as others.
type names map[string]*int64

const (
	maxNames = 256
	others   = "(others)"
)

func (n *names) add(name string) { *entry(n, name, maxNames)++ }

func (n *names) counts() map[string]int64 {
	counts := make(map[string]int64, len(*n))
	for name, count := range *n {
		counts[name] = *count
	}
	return counts
}

// entry finds or makes the entry for a name. Once there are so many, new names share one.
func entry[M ~map[string]*T, T any](entries *M, name string, limit int) *T {
	e := (*entries)[name]
	if e != nil {
		return e
	}
	if len(*entries) >= limit && name != others {
		return entry(entries, others, limit)
	}
	e = new(T)
	store(entries, strings.Clone(name), e)
	return e
}

// CommonestFirst lists counts in falling order, and ties by name.
func CommonestFirst(counts map[string]int64) []summary.Taken {
	var list []summary.Taken
	for name, count := range counts {
		list = append(list, summary.Taken{Name: name, Count: count})
	}
	slices.SortFunc(list, commonerFirst)
	return list
}

func commonerFirst(a, b summary.Taken) int {
	return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Name, b.Name))
}

// store sets an entry, in a map that is made with its first.
func store[M ~map[K]V, K comparable, V any](m *M, key K, value V) {
	if *m == nil {
		*m = M{}
	}
	(*m)[key] = value
}
