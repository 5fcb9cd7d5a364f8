package present

import (
	"fmt"
	"slices"
	"strings"
)

// A Finding is a result in words, kept in the parts that a page sets apart.
type Finding struct{ claim, reason, rest string }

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

func (f Finding) String() string { return Plain(Join(f.claim, f.reason, f.rest)) }

// longHeadline is about a line and a half of a page.
const longHeadline = 110

// Headline is how String begins: the claim, with its reason if the two are short.
func (f Finding) Headline() string {
	opening := Join(f.claim, f.reason)
	if min(len(opening+" "), len(f.String())) > longHeadline {
		opening = f.claim
	}
	return Plain(opening)
}

// Join puts a space between the sentences that are not empty.
func Join(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(sentences), func(s string) bool { return s == "" }), " ")
}
