package present

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Sentences gathers what there is to say.
type Sentences []string

// Add adds a sentence, and makes it plain.
func (list *Sentences) Add(format string, args ...any) {
	*list = append(*list, Plain(fmt.Sprintf(format, args...)))
}

// Phrases gathers the parts of one fact.
type Phrases []string

// Add adds a phrase.
func (p *Phrases) Add(format string, args ...any) { p.AddIf(true, format, args...) }

// AddIf adds a phrase if it applies.
func (p *Phrases) AddIf(when bool, format string, args ...any) {
	if when {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
}

// Count adds "3 failed", unless n is zero.
func (p *Phrases) Count(n int64, what string) { p.AddIf(n > 0, "%s %s", FormatCount(n), what) }

// Options adds each setting and its value, in order of name.
func (p *Phrases) Options(options map[string]string) {
	for _, flag := range slices.Sorted(maps.Keys(options)) {
		p.Add("%s", strings.TrimSpace(strings.TrimLeft(flag, "-")+" "+options[flag]))
	}
}

func (p Phrases) String() string { return strings.Join(p, ", ") }

// FirstFew writes "a, b and 3 more".
func FirstFew(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// List writes "a, b and c".
func List(items []string) string {
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
