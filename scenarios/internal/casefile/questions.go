package casefile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/jev"
)

// loneID is the id of a file's only question, when it has none.
const loneID = "question"

// The keys that may hold a question's instructions and its criteria.
var (
	instructionKeys = []string{"instructions", "question"}
	criteriaKeys    = []string{"criteria", "options", "levels", "choices"}
)

// questionsIn reads the questions of a file: under "questions" or "question", or at its top.
func questionsIn(root *document.Node) (jev.Questions, error) {
	inner := root.Get("questions")
	if inner != nil && !isQuestion(inner) {
		return parseQuestions(inner)
	}
	lone := root
	if root.Get("question").Is(document.Object) && !allQuestions(root) {
		lone = root.Get("question")
	}
	if lone == root && !isQuestion(root) && !root.First("instructions", "question", "prompt").Is(document.String) {
		return parseQuestions(root)
	}
	q, err := ParseQuestion(lone)
	q.ID = cmp.Or(q.ID, loneID)
	return jev.Questions{q}, err
}

func isQuestion(n *document.Node) bool { return n.Get("type").Is(document.String) }

func isQuestionPart(key string) bool {
	return isOneOf(key, "type", "question_id") || isOneOf(key, instructionKeys...) || isOneOf(key, criteriaKeys...)
}

// allQuestions reports whether n maps several ids to questions, and holds nothing else.
func allQuestions(n *document.Node) bool {
	members, _ := n.Members()
	return len(members) > 1 && !slices.ContainsFunc(members, func(m *document.Node) bool { return !isQuestion(m) })
}

// parseQuestions reads an object that maps ids to questions, or a list of questions that have ids.
func parseQuestions(n *document.Node) (jev.Questions, error) {
	entries, err := n.Members()
	if n.Is(document.List) {
		entries, err = n.Items()
	}
	if err != nil || len(entries) == 0 {
		return nil, n.Errorf("there are no questions; want an object that maps each id to a question")
	}
	questions := make(jev.Questions, len(entries))
	lines := make(map[string]int, len(entries))
	for i, entry := range entries {
		q, err := ParseQuestion(entry)
		if err != nil {
			return nil, err
		}
		if n.Is(document.Object) {
			q.ID = entry.Key
		}
		if q.ID == "" {
			return nil, entry.Errorf(`the question has no id; add an "id"`)
		}
		if line, taken := lines[q.ID]; taken {
			return nil, entry.Errorf("the question id %.60q is already on line %d", q.ID, line)
		}
		questions[i], lines[q.ID] = q, entry.Line
	}
	return questions, nil
}

// ParseQuestion reads one question, so that a scenario file takes it in every form that a questions file does.
func ParseQuestion(n *document.Node) (jev.Named, error) {
	id, err := n.First("id", "name").Text()
	text, misread := questionJSON(n, false)
	if err := cmp.Or(err, misread); err != nil {
		return jev.Named{}, err
	}
	q, err := jev.ParseQuestion(text)
	switch {
	case err == nil:
		return jev.Named{ID: id, Question: q}, nil
	case n.Key != "" && n.Key != loneID:
		return jev.Named{}, n.Errorf("question %q: %w", n.Key, err)
	}
	return jev.Named{}, n.Errorf("%w", err)
}

// questionJSON rewrites a question, as other tools' files have it, in the form that Jev takes.
// inRow says that n is a whole case, whose options may be in one cell.
func questionJSON(n *document.Node, inRow bool) ([]byte, error) {
	typeName := n.Get("type")
	if !n.Is(document.Object) {
		return nil, n.Want(`a question: an object with a "type" and "instructions"`)
	}
	if typeName == nil {
		return nil, n.Errorf(`"type" is missing among %s; add it, or rename the key that says boolean, choice or score`,
			present.Quoted(keysOf(n)))
	}
	name, _ := typeName.Text()
	t, err := jev.ParseType(name)
	if err != nil {
		return nil, typeName.Errorf("%w", err)
	}
	if !inRow {
		if err := checkOtherKeys(n); err != nil {
			return nil, err
		}
	}
	text := append(append([]byte(`{"type":"`), t...), '"')
	instructions := n.First(instructionKeys...)
	if instructions != nil {
		text = instructions.AppendJSON(append(text, `,"instructions":`...))
	}
	criteria := n.First(criteriaKeys...)
	if criteria != nil {
		text, err = appendCriteria(append(text, `,"criteria":`...), t, criteria, inRow)
	}
	return append(text, '}'), err
}

// checkOtherKeys refuses a key that may stand for one which n lacks. Other tools' keys are welcome.
func checkOtherKeys(n *document.Node) error {
	members, _ := n.Members()
	worded, hasCriteria := n.First(instructionKeys...) != nil, n.First(criteriaKeys...) != nil
	for _, m := range members {
		switch {
		case isOneOf(m.Key, "id", "name"), isQuestionPart(m.Key):
		case !hasCriteria && misspells(m.Key, "criteria"):
			return m.Errorf(`unknown key %.60q; did you mean "criteria"?`, m.Key)
		case !worded && (m.Is(document.String) || misspells(m.Key, "instructions")):
			return m.Errorf(`the question has no "instructions", and %.60q would not be sent; rename or remove it`, m.Key)
		}
	}
	return nil
}

// appendCriteria makes a choice's list of names an object, and a score's numbered levels text.
func appendCriteria(dst []byte, t jev.Type, criteria *document.Node, inRow bool) ([]byte, error) {
	if inRow {
		criteria = criteria.Unquote()
	}
	names, isList := textsOf(criteria)
	if inRow && criteria.Is(document.String) {
		cell, _ := criteria.Text()
		names, isList = strings.Split(cell, "|"), true
		if len(names) == 1 && t != jev.Boolean && strings.ContainsAny(cell, ",;/\n") {
			return nil, criteria.Errorf(`%.60q would be one option; put | between options, or write ["a", "b"]`, cell)
		}
		for i := range names {
			names[i] = strings.TrimSpace(names[i])
		}
	}
	for i := range names {
		names[i] = jev.TextState(names[i]).JSON
	}
	switch {
	case !isList:
		return criteria.AppendJSON(dst), nil
	case t == jev.Boolean:
		return append(dst, "null"...), nil // a list such as [yes, no] says nothing new
	case t == jev.Choice && len(names) == 0:
		return append(dst, "{}"...), nil
	case t == jev.Choice:
		return append(dst, "{"+strings.Join(names, ":null,")+":null}"...), nil
	}
	return append(dst, "["+strings.Join(names, ",")+"]"...), nil
}

// textsOf returns the items of a list that holds no list, object or null.
func textsOf(list *document.Node) (texts []string, ok bool) {
	items, err := list.Items()
	for _, item := range items {
		text, notText := item.Text()
		texts, err = append(texts, text), cmp.Or(err, notText)
	}
	return texts, err == nil
}
