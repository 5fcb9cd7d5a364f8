package reports

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// sentences gathers what there is to say.
type sentences []string

func (list *sentences) add(format string, args ...any) {
	*list = append(*list, Plain(fmt.Sprintf(format, args...)))
}

// phrases gathers the parts of one fact.
type phrases []string

func (p *phrases) add(when bool, format string, args ...any) {
	if when {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
}

func (p *phrases) count(n int64, what string) { p.add(n > 0, "%s %s", FormatCount(n), what) }

func (p *phrases) options(options map[string]string) {
	for _, flag := range slices.Sorted(maps.Keys(options)) {
		p.add(true, "%s", strings.TrimSpace(strings.TrimLeft(flag, "-")+" "+options[flag]))
	}
}

func (p phrases) String() string { return strings.Join(p, ", ") }

// tally writes the first few counts, as "200 ×48, 503 ×8".
func tally(counts []Taken, most int) string {
	var items []string
	for _, c := range counts {
		items = append(items, clip(c.Name, 40)+" ×"+FormatCount(c.Count))
	}
	return firstFew(items, most)
}

func firstFew(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
