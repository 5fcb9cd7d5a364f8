package cases

import (
	"fmt"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/jev"
)

// loneID is the id of a file's only question, when it has none.
const loneID = "question"

// The keys that may hold a question's instructions and its criteria.
var (
	instructionKeys = []string{"instructions", "question"}
	criteriaKeys    = []string{"criteria", "options", "levels", "choices"}
)

func readQuestions(path string) (jev.Questions, error) {
	root, err := document.Read(path)
	if err != nil {
		return nil, err
	}
	return questionsIn(root)
}

// questionsIn reads the questions of a file: under "questions" or "question", or at its top.
func questionsIn(root *document.Node) (jev.Questions, error) {
	if inner := root.Get("questions"); inner != nil && !isQuestion(inner) {
		return parseQuestions(inner)
	}
	lone := root
	if inner := root.Get("question"); isQuestion(inner) && !allQuestions(root) {
		lone = inner
	}
	if !isQuestion(lone) {
		return parseQuestions(root)
	}
	q, err := parseNamed(lone)
	if q.ID == "" {
		q.ID = loneID
	}
	return jev.Questions{q}, err
}

func isQuestion(n *document.Node) bool { return n.Get("type").Is(document.String) }

// allQuestions reports whether n maps several ids to questions, and holds nothing else.
func allQuestions(n *document.Node) bool {
	members, _ := n.Members()
	for _, m := range members {
		if !isQuestion(m) {
			return false
		}
	}
	return len(members) > 1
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
		q, err := parseNamed(entry)
		if err != nil {
			return nil, err
		}
		if n.Is(document.Object) {
			q.ID = entry.Key
		}
		if q.ID == "" {
			return nil, entry.Errorf("the question has no id")
		}
		if line, taken := lines[q.ID]; taken {
			return nil, entry.Errorf("the question id %.60q is already on line %d", q.ID, line)
		}
		questions[i], lines[q.ID] = q, entry.Line
	}
	return questions, nil
}

// ParseQuestion reads one question, so that a scenario file takes it in every form that a questions file does.
func ParseQuestion(n *document.Node) (*jev.Question, error) {
	q, err := parseNamed(n)
	return q.Question, err
}

func parseNamed(n *document.Node) (jev.Named, error) {
	id, err := n.First("id", "name").Text()
	if err != nil {
		return jev.Named{}, err
	}
	text, err := questionJSON(n)
	if err != nil {
		return jev.Named{}, err
	}
	q, err := jev.ParseQuestion(text)
	if err != nil {
		return jev.Named{}, questionError(n, err)
	}
	return jev.Named{ID: id, Question: q}, nil
}

func questionError(n *document.Node, err error) error {
	if n.Key != "" && n.Key != loneID {
		err = fmt.Errorf("question %q: %w", n.Key, err)
	}
	return n.Errorf("%w", err)
}

// questionJSON rewrites a question, as other tools' files have it, in the form that Jev takes.
func questionJSON(n *document.Node) ([]byte, error) {
	typeName, err := n.Need("type")
	if err != nil {
		return nil, err
	}
	name, _ := typeName.Text()
	t, err := jev.ParseType(name)
	if err != nil {
		return nil, typeName.Errorf("%w", err)
	}
	text := append(append([]byte(`{"type":"`), t...), '"')
	instructions, criteria := n.First(instructionKeys...), n.First(criteriaKeys...)
	if instructions != nil {
		text = instructions.AppendJSON(append(text, `,"instructions":`...))
	} else if err := checkSpelling(n, instructionKeys[0]); err != nil {
		return nil, err
	}
	if criteria != nil {
		text = appendCriteria(append(text, `,"criteria":`...), t, criteria)
	} else if err := checkSpelling(n, criteriaKeys[0]); err != nil {
		return nil, err
	}
	return append(text, '}'), nil
}

// checkSpelling refuses a typo for a key that n lacks. Other tools' keys are welcome.
func checkSpelling(n *document.Node, key string) error {
	members, _ := n.Members()
	for _, m := range members {
		if !document.SameKey(m.Key, key) && misspells(m.Key, key) {
			return m.Errorf("unknown key %.60q; did you mean %q?", m.Key, key)
		}
	}
	return nil
}

// appendCriteria makes a choice's list of names an object, and a score's numbered levels text.
func appendCriteria(dst []byte, t jev.Type, criteria *document.Node) []byte {
	items, err := criteria.Items()
	if err != nil {
		return criteria.AppendJSON(dst)
	}
	names := make([]string, len(items))
	for i, item := range items {
		if names[i], err = item.Text(); err != nil {
			return criteria.AppendJSON(dst)
		}
		names[i] = jev.TextState(names[i]).JSON
	}
	switch {
	case t == jev.Boolean:
		return append(dst, "null"...) // a list such as [yes, no] says nothing new
	case t == jev.Choice && len(names) == 0:
		return append(dst, "{}"...)
	case t == jev.Choice:
		return append(dst, "{"+strings.Join(names, ":null,")+":null}"...)
	}
	return append(dst, "["+strings.Join(names, ",")+"]"...)
}
