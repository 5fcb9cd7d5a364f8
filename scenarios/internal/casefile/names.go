package casefile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/label"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/jev"
)

// A field is what the name of a column or a key says.
type field struct {
	name, folded string
	stateKey     string // as a key of the state: quoted, with its colon
	about        string // the question that it says it labels, as "label: owner" and "owner_expected" do
	reserved     bool   // it means the same in every file, and is no question's id
	bare         bool   // it holds labels, and does not say whose
	ofQuestion   bool   // it is part of a row that is a question
	sampled      bool   // a value has been looked at for labels under another name
}

var (
	labelKeys   = []string{"labels", "expected", "label", "gold_label", "true_label", "correct_label", "expected_label"}
	labelColumn = regexp.MustCompile(`^(?i)(?:(?:labels?|expected)[ _.:-]+(.+)|(.+?)[ _.:-]+(?:label|expected))$`)
	camelCase   = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	// measures are the words of a count or a measure, which is no label: "expected_days".
	measures = strings.Fields("num number count total sum amount price date days hours minutes weeks")
)

// maxFields bounds the names that are kept, in a file whose rows each have others.
const maxFields = 200_000

func (l *loader) field(name string) *field {
	f := l.fields[name]
	if f != nil {
		return f
	}
	f = &field{
		name: name, folded: label.Fold(name), stateKey: jev.TextState(stateKey(name)).JSON + ":",
		reserved: isOneOf(name, "id", "at_ms", "state", "state_file"),
		bare:     isOneOf(name, labelKeys...), ofQuestion: isQuestionPart(name),
	}
	match := labelColumn.FindStringSubmatch(camelCase.ReplaceAllString(name, "$1 $2"))
	if match != nil && !f.bare {
		f.about = match[1] + match[2]
	}
	if len(l.fields) < maxFields {
		l.fields[name] = f
	}
	return f
}

// isLabel reports whether the name says that it holds labels, asked or not.
func (f *field) isLabel() bool {
	return f.bare || f.about != "" && (strings.HasPrefix(f.folded, "label") || !isMeasure(f.about))
}

// stateKey is a name as a key of the state: in lower case, unless it is in camelCase.
func stateKey(name string) string {
	if camelCase.MatchString(name) {
		return name
	}
	return strings.ToLower(name)
}

func isOneOf(name string, keys ...string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return document.SameKey(key, name) })
}

func keysOf(n *document.Node) []string {
	members, _ := n.Members()
	return document.Keys(members)
}

// wordsOf cuts a name into words in lower case.
func wordsOf(name string) []string {
	name = strings.ToLower(camelCase.ReplaceAllString(name, "$1 $2"))
	return strings.FieldsFunc(name, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Digit, unicode.M) })
}

func hasWord(name string, words ...string) bool {
	return slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(words, word) })
}

func isMeasure(name string) bool { return hasWord(name, measures...) }

func withoutDigits(text string) string {
	return strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")
}

// misspells reports whether name looks like a typo for id. Names that differ in their digits do not: q10 is not q11.
func misspells(name, id string) bool {
	if len(id) < 4 || len(id) > 100 || len(name) > 100 {
		return false
	}
	digits := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	return slices.Equal(digits(name), digits(id)) &&
		present.Nearest(label.Fold(name), []string{label.Fold(id)}, min(2, len(id)/3)) != ""
}
