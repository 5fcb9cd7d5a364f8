package cases

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
)

func isOneOf(name string, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return document.SameKey(key, name) })
}

// fold gives one spelling to names that differ in letter case, in how accents
// are encoded, or in the spaces, hyphens and underscores between their words.
func fold(name string) string {
	name = strings.ToLower(norm.NFKC.String(name))
	var b strings.Builder
	for i, r := range name {
		// A hyphen before a digit is a sign or a range: -1 is not 1.
		sign := r == '-' && (i+1 == len(name) || unicode.IsDigit(rune(name[i+1])))
		if sign || r != '-' && r != '_' && !unicode.IsSpace(r) {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// indexOf returns the question that a key or a column's name refers to, or -1.
func indexOf(questions []*question, name string) int {
	if i := slices.IndexFunc(questions, func(q *question) bool { return q.ID == name }); i >= 0 {
		return i
	}
	name = fold(name)
	return slices.IndexFunc(questions, func(q *question) bool { return q.ID != "" && q.foldedID == name })
}

// misspells reports whether name looks like a typo for id. Names that differ in their digits do not: q10 is not q11.
func misspells(name, id string) bool {
	if len(id) < 4 || len(id) > 100 || len(name) > 100 {
		return false
	}
	digits := func(r rune) rune {
		if unicode.IsDigit(r) {
			return r
		}
		return -1
	}
	return strings.Map(digits, name) == strings.Map(digits, id) &&
		present.Nearest(fold(name), []string{fold(id)}, min(2, len(id)/3)) != ""
}
