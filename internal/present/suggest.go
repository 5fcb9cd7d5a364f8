// Package present words things for a person to read. It decides nothing.
package present

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// Nearest returns the known word that is fewest edits from word, whatever the
// letter case. It returns "" if that takes more than edits, or changes every letter.
func Nearest(word string, known []string, edits int) string {
	word = simplify(word)
	best, least := "", min(edits+1, utf8.RuneCountInString(word))
	for _, candidate := range known {
		distance := levenshtein.ComputeDistance(word, simplify(candidate))
		if distance < least {
			best, least = candidate, distance
		}
	}
	return best
}

// simplify also cuts a word short, since comparing takes time by the square of its length.
func simplify(word string) string {
	return strings.ToLower(norm.NFKC.String(word[:min(len(word), 200)]))
}

// Guess asks `did you mean "x"?` when one of the known words is close to an unknown one, and is otherwise empty.
func Guess(word string, known []string) string {
	best := Nearest(word, known, max(2, utf8.RuneCountInString(simplify(word))/3))
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %.60q?", best)
}

// Suggest ends a message about an unknown word, with a Guess or else with `want one of "x", "y"`.
func Suggest(word string, known []string) string {
	return cmp.Or(Guess(word, known), "want one of "+Quoted(known))
}

// MostQuoted is how many names Quoted shows.
const MostQuoted = 20

// Quoted lists a user's names in a message.
func Quoted(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), MostQuoted)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	if len(names) > MostQuoted {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}
