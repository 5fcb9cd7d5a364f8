// Package label reads what a person wrote for one of a question's answers.
package label

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/jev"
)

// A Reader reads the labels of one question, as people and spreadsheets write them.
type Reader struct {
	*jev.Question
	options map[string]int // by folded name; built when a label first needs it
	numeric bool           // an option is named by a number, so a number is a name and no index
	numbers map[int]int    // levels by the number that they start with, as "1 - poor" does
}

// NewReader returns a Reader for q.
func NewReader(q *jev.Question) *Reader { return &Reader{Question: q} }

// ambiguous stands in Reader.options where several options fold to one name.
const ambiguous = -2

var booleanLabels = map[string]int{
	"true": 1, "t": 1, "yes": 1, "y": 1, "1": 1,
	"false": 0, "f": 0, "no": 0, "n": 0, "0": 0,
}

// IsBlank reports whether text is how spreadsheets and data frames write a missing value.
func IsBlank(text string) bool {
	return slices.Contains([]string{"", "-", "?", "na", "n/a", "#n/a", "nan", "null"}, Fold(text))
}

// Read returns the index of the option that text names, or jev.NoLabel for a blank.
// counted says that text is a level's place, so that oneBased decided its meaning.
func (r *Reader) Read(text string, oneBased bool) (option int, counted bool, err error) {
	if text == "" {
		return jev.NoLabel, false, nil
	}
	option = slices.Index(r.Options, text)
	// A level's name may be only its index, which oneBased shifts.
	if option >= 0 && (r.Type != jev.Score || text != strconv.Itoa(option)) {
		return option, false, nil
	}
	r.indexOptions()
	name, number, isNumber := labelName(text)
	option, named := r.options[name]
	switch {
	case option == ambiguous:
		return 0, false, fmt.Errorf("it could be several of %s; spell it exactly", present.Quoted(r.Options))
	case named:
		return option, false, nil
	case IsBlank(text):
		return jev.NoLabel, false, nil
	case r.Type == jev.Boolean:
		return 0, false, errors.New("want true or false, yes or no, 1 or 0")
	case r.Type == jev.Score && isNumber:
		level, ok := r.numbers[int(number)]
		if ok && level != ambiguous && number == math.Trunc(number) {
			return level, false, nil
		}
		if !r.numeric && !r.numbersClash(oneBased) {
			level, err = r.level(number, oneBased)
			return level, true, err
		}
	}
	return 0, false, errors.New(present.Suggest(text, r.Options))
}

// Accepts reports whether text would be a label, counted from 0 or from 1.
func (r *Reader) Accepts(text string) bool {
	return slices.ContainsFunc([]bool{false, true}, func(oneBased bool) bool {
		option, _, err := r.Read(text, oneBased)
		return err == nil && option != jev.NoLabel
	})
}

// Fold gives one spelling to names that differ in letter case, in how accents
// are encoded, or in the spaces, hyphens and underscores between their words.
func Fold(name string) string {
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

// labelName folds a label, and gives a number one spelling: 1.0 is 1.
func labelName(text string) (name string, number float64, isNumber bool) {
	trimmed := strings.TrimSpace(text)
	if len(trimmed) == 1 && unicode.IsDigit(rune(trimmed[0])) {
		return trimmed, float64(trimmed[0] - '0'), true // as most are
	}
	if trimmed != "" && strings.ContainsRune("0123456789+-.", rune(trimmed[0])) {
		if number, err := strconv.ParseFloat(trimmed, 64); err == nil {
			return strconv.FormatFloat(number, 'g', -1, 64), number, true
		}
	}
	return Fold(text), 0, false
}

func (r *Reader) indexOptions() {
	if r.options != nil {
		return
	}
	if r.Type == jev.Boolean {
		r.options = booleanLabels
		return
	}
	r.options = make(map[string]int, len(r.Options))
	add := func(name string, i int) {
		other, taken := r.options[name]
		if taken && other != i {
			i = ambiguous
		}
		r.options[name] = i
	}
	for i, option := range r.Options {
		name, _, isNumber := labelName(option)
		// A level that is no text is named by its index, which is no name of the user's.
		if isNumber && r.Type == jev.Score && !strings.Contains(string(r.Criteria), `"`+option+`"`) {
			continue
		}
		add(name, i)
		if r.Type == jev.Score {
			r.indexNumber(i)
		}
		// A level is often written as "Name: description".
		head, _, cut := strings.Cut(option, ":")
		if cut && r.Type == jev.Score {
			name, _, isNumber = labelName(head)
			add(name, i)
		}
		r.numeric = r.numeric || isNumber
	}
}
