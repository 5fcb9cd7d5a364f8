// Package slice has what the standard package slices lacks.
package slice

import "slices"

// Map converts each item. It gives nil for none.
func Map[From, To any](items []From, convert func(From) To) []To {
	all := slices.Grow([]To(nil), len(items))
	for _, item := range items {
		all = append(all, convert(item))
	}
	return all
}
