package cases

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/jev"
)

// In a file of more than manyQuestions, those that fewer than fewRows ask are
// pooled: an exam of 500 items is one accuracy, not 500.
const (
	manyQuestions = 20
	fewRows       = 10
)

// ownQuestions are the questions of a file in which each row brings its own.
type ownQuestions struct {
	all    []*question // distinct, in order of first use
	byText map[string]*question
	byKey  map[ownKey]*question
	rows   [][]*question // for each case
}

type ownKey struct {
	id     string
	digest uint64
}

// intern returns the one question that has this id, which may be empty, and this content.
func (o *ownQuestions) intern(q jev.Named) *question {
	if o.byKey == nil {
		o.byKey, o.byText = map[ownKey]*question{}, map[string]*question{}
	}
	key := ownKey{q.ID, q.Digest}
	if o.byKey[key] == nil {
		o.byKey[key] = newQuestion(q)
		o.all = append(o.all, o.byKey[key])
	}
	return o.byKey[key]
}

// parse is intern for a question in JSON, which is parsed once however many rows repeat it.
func (o *ownQuestions) parse(id string, text []byte) (*question, error) {
	key := string(text) + id
	if q := o.byText[key]; q != nil {
		return q, nil
	}
	parsed, err := jev.ParseQuestion(text)
	if err != nil {
		return nil, err
	}
	q := o.intern(jev.Named{ID: id, Question: parsed})
	o.byText[key] = q
	return q, nil
}

// ownQuestionsIn returns the questions that a case brings with it, or nil.
func (l *loader) ownQuestionsIn(n *document.Node) ([]*question, error) {
	if several := n.Get("questions"); several.Is(document.Object) {
		questions, err := parseQuestions(several)
		own := make([]*question, len(questions))
		for i, q := range questions {
			own[i] = l.own.intern(q)
		}
		return own, err
	}
	source, idNode := n, n.Get("question_id")
	if inner := n.Get("question"); isQuestion(inner) {
		if source = inner; idNode == nil {
			idNode = inner.Get("id")
		}
	} else if !isQuestion(n) || n.First(instructionKeys...) == nil {
		return nil, nil
	}
	id, err := idNode.Text()
	if err != nil {
		return nil, err
	}
	text, err := questionJSON(source)
	if err != nil {
		return nil, err
	}
	q, err := l.own.parse(id, text)
	if err != nil {
		return nil, source.Errorf("%w", err)
	}
	return []*question{q}, nil
}

// keepOwn checks that either every row has questions of its own or none has.
func (l *loader) keepOwn(r *row) error {
	switch {
	case r.own != nil && l.given:
		return l.errorf(r.line, "the case has a question of its own, but questions are also given for all cases")
	case len(l.set.Cases) > 0 && r.own != nil && l.own.rows == nil:
		return l.errorf(r.line, "the case has a question of its own, but the case on line %d has none", l.lines[0])
	case r.own == nil && l.own.rows != nil:
		return l.errorf(r.line, `the case lacks a "type" and a "question", which the case on line %d has`, l.lines[0])
	case r.own != nil:
		l.own.rows = append(l.own.rows, r.own)
	}
	return nil
}

// nameOwnQuestions gives an id to each row's question, and lists the ids in the set.
func (l *loader) nameOwnQuestions() error {
	if l.own.all == nil {
		return nil
	}
	l.nameTheNameless()
	l.set.Questions = nil
	byID := map[string]int{}
	for i, own := range l.own.rows {
		questions := make(jev.Questions, len(own))
		for j, q := range own {
			questions[j] = q.Named
			at, seen := byID[q.ID]
			if !seen {
				byID[q.ID] = len(l.set.Questions)
				l.set.Questions = append(l.set.Questions, q.Named)
			} else if err := pool(&l.set.Questions[at], q.Question); err != nil {
				return l.errorf(l.lines[i], "%w", err)
			}
		}
		l.set.Cases[i].Questions = questions
	}
	return nil
}

func (l *loader) nameTheNameless() {
	uses, taken := map[*question]int{}, map[string]bool{}
	for _, own := range l.own.rows {
		for _, q := range own {
			uses[q]++
			taken[q.ID] = true
		}
	}
	var pooled int
	poolIDs, counts := map[string]string{}, map[string]int{}
	unique := func(stem string) string {
		id := stem
		for taken[id] {
			counts[stem]++
			id = fmt.Sprintf("%s_%d", stem, counts[stem]+1)
		}
		taken[id] = true
		return id
	}
	for _, q := range l.own.all {
		switch {
		case q.ID != "":
		case len(l.own.all) > manyQuestions && uses[q] < fewRows:
			stem := string(q.Type)
			if q.Type != jev.Boolean {
				stem = fmt.Sprintf("%s_of_%d", q.Type, len(q.Options))
			}
			if poolIDs[stem] == "" {
				poolIDs[stem] = unique(stem)
			}
			q.ID = poolIDs[stem]
			pooled++
		default:
			q.ID = unique(slug(q.Question))
		}
	}
	if pooled > 0 {
		l.notef("%s that few rows ask are scored together, by type and number of options", plural(pooled, "question"))
	}
}

// slug makes an id from the first words of a question, such as is_the_customer_angry.
func slug(q *jev.Question) string {
	const most = 5
	text := strings.NewReplacer(`\n`, " ", `\t`, " ", "'", "").Replace(strings.ToLower(string(q.Instructions)))
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) })
	if len(words) == 0 {
		return string(q.Type)
	}
	return fmt.Sprintf("%.40s", strings.Join(words[:min(len(words), most)], "_"))
}

// pool makes standIn fit q too, which has the same id. Options whose names differ are named by position.
func pool(standIn *jev.Named, q *jev.Question) (err error) {
	if standIn.Type != q.Type || len(standIn.Options) != len(q.Options) {
		return fmt.Errorf("an earlier question with the id %.60q has another type or number of options", standIn.ID)
	}
	if slices.Equal(standIn.Options, q.Options) || standIn.Options[0] == "option 1" {
		return nil
	}
	positions := make([]string, len(q.Options))
	for i := range positions {
		positions[i] = fmt.Sprintf("option %d", i+1)
	}
	standIn.Question, err = jev.NewQuestion(q.Type, "Each case has a question of its own.", positions...)
	return err
}
