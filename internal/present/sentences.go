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

// AddIf adds a sentence when it applies.
func (list *Sentences) AddIf(when bool, format string, args ...any) {
	if when {
		list.Add(format, args...)
	}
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

// A Finding is a result in words, kept in the parts that a page sets apart.
type Finding struct {
	claim, reason, rest string
	caveats             string // one to a line
}

// Claim starts a finding with a sentence, or with a clause that ends in a semicolon.
func Claim(format string, args ...any) Finding { return Finding{claim: fmt.Sprintf(format, args...)} }

// Because starts a finding with a claim, a colon and the reason for it.
func Because(claim, format string, args ...any) Finding {
	return Finding{claim: claim + ":", reason: fmt.Sprintf(format, args...)}
}

// Then adds sentences, leaving out any that are empty.
func (f Finding) Then(sentences ...string) Finding {
	f.rest = Join(f.rest, Join(sentences...))
	return f
}

// But adds caveats, leaving out any that are empty.
func (f Finding) But(caveats ...string) Finding {
	for _, caveat := range caveats {
		f.caveats += Plain(caveat) + "\n"
	}
	return f
}

// Caveats are what qualifies the finding, to be shown as a list under its Lead.
func (f Finding) Caveats() []string {
	return strings.FieldsFunc(f.caveats, func(r rune) bool { return r == '\n' })
}

// Lead is the finding without its caveats.
func (f Finding) Lead() string { return Plain(Join(f.claim, f.reason, f.rest)) }

func (f Finding) String() string { return Join(f.Lead(), Join(f.Caveats()...)) }

// longHeadline is about a line and a half of a page.
const longHeadline = 110

// Headline is how String begins: the claim, with its reason if the two are short.
func (f Finding) Headline() string {
	opening := Join(f.claim, f.reason)
	if min(len(opening+" "), len(f.Lead())) > longHeadline {
		opening = f.claim
	}
	return Plain(opening)
}

// Join puts a space between the sentences that are not empty.
func Join(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(sentences), func(s string) bool { return s == "" }), " ")
}
