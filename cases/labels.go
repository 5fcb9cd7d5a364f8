package cases

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/jev"
)

// A question is a jev question with what it takes to read its labels.
type question struct {
	jev.Named
	foldedID string
	options  map[string]int // by folded name; built when a label first needs it
	numeric  bool           // an option is named by a number, so a number is a name and no index
	numbers  map[int]int    // levels by the number that they start with, as "1 - poor" does

	labelled int
	indexes  int  // score labels that were given as an index
	lowest   bool // one of those was the lowest level
}

// ambiguous stands in question.options where several options fold to one name.
const ambiguous = -2

func newQuestion(q jev.Named) *question {
	return &question{Named: q, foldedID: fold(q.ID)}
}

var booleanLabels = map[string]int{
	"true": 1, "t": 1, "yes": 1, "y": 1, "1": 1,
	"false": 0, "f": 0, "no": 0, "n": 0, "0": 0,
}

// blanks are how spreadsheets and data frames write a missing value.
var blanks = []string{"", "-", "?", "na", "n/a", "#n/a", "nan", "null"}

// label returns the index of the option that text names, or jev.NoLabel.
func (q *question) label(text string, oneBased bool) (int, error) {
	if text == "" {
		return jev.NoLabel, nil
	}
	label := slices.Index(q.Options, text)
	// A level's name may be only its index, which OneBased shifts.
	if label < 0 || q.Type == jev.Score && text == strconv.Itoa(label) {
		var err error
		if label, err = q.looseLabel(text, oneBased); err != nil {
			return 0, fmt.Errorf("the label %.60q %s: %w", text, q.title(), err)
		}
	}
	if label != jev.NoLabel {
		q.labelled++
	}
	return label, nil
}

func (q *question) title() string {
	if q.ID == "" {
		return "does not fit its question"
	}
	return fmt.Sprintf("does not fit the question %.60q", q.ID)
}

func (q *question) looseLabel(text string, oneBased bool) (int, error) {
	q.indexOptions()
	name, number, isNumber := labelName(text)
	label, named := q.options[name]
	switch {
	case label == ambiguous:
		return 0, fmt.Errorf("it could be several of %s; spell it exactly", quoteAll(q.Options))
	case named:
		return label, nil
	case slices.Contains(blanks, name):
		return jev.NoLabel, nil
	case q.Type == jev.Boolean:
		return 0, errors.New("want true or false, yes or no, 1 or 0")
	case q.Type == jev.Score && isNumber:
		if level, ok := q.numbers[int(number)]; ok && level != ambiguous && number == math.Trunc(number) {
			return level, nil
		}
		if !q.numeric && !q.numbersClash(oneBased) {
			return q.level(number, oneBased)
		}
	}
	return 0, errors.New(present.Suggest(text, q.Options))
}

// labelName folds a label, and gives a number one spelling: 1.0 is 1.
func labelName(text string) (name string, number float64, isNumber bool) {
	if trimmed := strings.TrimSpace(text); trimmed != "" && strings.ContainsRune("0123456789+-.", rune(trimmed[0])) {
		if number, err := strconv.ParseFloat(trimmed, 64); err == nil {
			return strconv.FormatFloat(number, 'g', -1, 64), number, true
		}
	}
	return fold(text), 0, false
}

func (q *question) indexOptions() {
	if q.options != nil {
		return
	}
	if q.Type == jev.Boolean {
		q.options = booleanLabels
		return
	}
	q.options = make(map[string]int, len(q.Options))
	add := func(name string, i int) {
		if other, taken := q.options[name]; taken && other != i {
			i = ambiguous
		}
		q.options[name] = i
	}
	for i, option := range q.Options {
		name, _, isNumber := labelName(option)
		// A level that is no text is named by its index, which is no name of the user's.
		if isNumber && q.Type == jev.Score && !strings.Contains(string(q.Criteria), `"`+option+`"`) {
			continue
		}
		add(name, i)
		if q.Type == jev.Score {
			q.indexNumber(i)
		}
		// A level is often written as "Name: description".
		if head, _, cut := strings.Cut(option, ":"); cut && q.Type == jev.Score {
			name, _, isNumber = labelName(head)
			add(name, i)
		}
		q.numeric = q.numeric || isNumber
	}
}

// checkLabels looks at the labels as a whole, for signs that the files do not belong together.
func (l *loader) checkLabels() error {
	questions := l.questionsOf(l.own.all)
	var unlabelled, fromOne []string
	// Rows' own questions may each be asked once, so they are judged together.
	ownFromZero := slices.ContainsFunc(l.own.all, func(q *question) bool { return q.lowest })
	for _, q := range questions {
		if q.labelled == 0 {
			unlabelled = append(unlabelled, q.ID)
		}
		if !l.OneBased && !q.lowest && !ownFromZero && q.indexes > 0 && len(fromOne) <= listed && !slices.Contains(fromOne, q.ID) {
			fromOne = append(fromOne, q.ID)
		}
	}
	none := len(unlabelled) == len(questions)
	switch {
	case none && l.given && l.unasked != nil:
		return l.errorf(0, "the labels are for %s, but the questions are %s", quoteAll(l.unasked), quoteAll(unlabelled))
	case l.unasked != nil:
		l.notef("labels for %s are ignored: no such question is asked", quoteAll(l.unasked))
	}
	if unlabelled != nil && none {
		l.notef("no case has a label, so no answer is scored")
	} else if unlabelled != nil && l.own.all == nil {
		l.notef("no case has a label for %s", quoteAll(unlabelled))
	}
	if fromOne != nil {
		l.notef("no label for %s is 0, the lowest level; if your scores start at 1, give %s", quoteAll(fromOne), setting.OneBased)
	}
	return nil
}
