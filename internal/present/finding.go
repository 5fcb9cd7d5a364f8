package present

import (
	"fmt"
	"slices"
	"strings"
)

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
