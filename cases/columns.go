package cases

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/jev"
)

// columns says what each column of a table holds. A column's number counts from 0; absent is -1.
type columns struct {
	names             []string
	id, at, stateFile int
	labels            []int // for each common question, or for the row's own
	state             []stateColumn
	// These are set when each row has a question of its own.
	questionID, questionType, instructions int
	criteria                               []int
}

type stateColumn struct {
	number int
	key    string // quoted, with its colon
}

const absent = -1

var (
	// labelColumn matches the names that say that a column holds labels, as in "label: owner" or "owner_expected".
	labelColumn = regexp.MustCompile(`^(?i)(?:(?:labels?|expected)[ _.:-]+(.+)|(.+?)[ _.:-]+(?:label|expected))$`)
	camelCase   = regexp.MustCompile(`\p{Ll}\p{Lu}`)
)

// labelKeys are the names that can only mean labels.
var labelKeys = []string{"labels", "expected", "label", "gold_label", "true_label", "correct_label", "expected_label"}

func isBareLabel(name string) bool { return isOneOf(name, labelKeys...) }

// labelled returns the id of the question that a column's name says it labels, or "".
func labelled(name string) string {
	if match := labelColumn.FindStringSubmatch(name); match != nil {
		return match[1] + match[2]
	}
	return ""
}

// isNamedLabel is true of "label: tone", which is surely a label, asked or not. "shipping label" and "expected date" are not.
func isNamedLabel(name string) bool {
	return labelled(name) != "" && strings.HasPrefix(strings.ToLower(name), "label")
}

// isKnown reports whether a header with this name in it would be understood.
func (l *loader) isKnown(name string) bool {
	if len(name) > 200 {
		return false
	}
	return isOneOf(name, "id", "case_id", "at_ms", "state", "state_file", "type", "question") || isBareLabel(name) ||
		indexOf(l.common, name) >= 0 || indexOf(l.common, labelled(name)) >= 0
}

// A header is a table's column names, less those that have been given a meaning.
type header []string

func (h header) find(keys ...string) int {
	for _, key := range keys {
		if i := slices.IndexFunc(h, func(name string) bool { return document.SameKey(name, key) }); i >= 0 {
			return i
		}
	}
	return absent
}

func (h header) take(keys ...string) int {
	i := h.find(keys...)
	if i != absent {
		h[i] = ""
	}
	return i
}

func (l *loader) readHeader(row sheetRow) (*columns, error) {
	seen := map[string]bool{}
	for _, name := range row.cells {
		if name != "" && seen[stateKey(name)] {
			return nil, l.errorf(row.line, "two columns are named %.60q", name)
		}
		seen[stateKey(name)] = true
	}
	h := header(slices.Clone(row.cells))
	c := &columns{
		names: row.cells, id: h.take("id", "case_id"), at: h.take("at_ms"), stateFile: h.take("state_file"),
		questionType: absent,
	}
	if !l.given && h.find("type") != absent && h.find(instructionKeys...) != absent && !l.labelsCommon(h) {
		c.questionID, c.questionType = h.take("question_id"), h.take("type")
		c.instructions = h.take(instructionKeys...)
		for _, key := range criteriaKeys {
			if i := h.take(key); i != absent {
				c.criteria = append(c.criteria, i)
			}
		}
		c.labels = []int{h.take(labelKeys...)}
		if i := h.find(labelKeys...); i != absent {
			return nil, l.errorf(row.line, "the columns %.60q and %.60q both hold labels; rename one", c.names[c.labels[0]], h[i])
		}
	} else if err := l.takeLabels(c, h, row.line); err != nil {
		return nil, err
	}
	var names []string
	for i, name := range h {
		if name != "" {
			names = append(names, stateKey(name))
			c.state = append(c.state, stateColumn{i, jev.TextState(stateKey(name)).JSON + ":"})
		}
	}
	switch {
	case c.state == nil && c.stateFile == absent:
		return nil, l.errorf(row.line, "no column is left for the state")
	case len(names) == 1 && names[0] == "state":
		c.state[0].key = ""
	case c.state != nil:
		l.notef("each state is an object of the columns %s", quoteAll(names))
	}
	return c, nil
}

// labelsCommon reports whether a column is named for one of the questions that all rows are asked.
func (l *loader) labelsCommon(h header) bool {
	return slices.ContainsFunc(h, func(name string) bool { return !isOneOf(name, "type", "question") && indexOf(l.common, name) >= 0 })
}

// stateKey is a column's name as a key of the state: in lower case, unless it is in camelCase.
func stateKey(name string) string {
	if camelCase.MatchString(name) {
		return name
	}
	return strings.ToLower(name)
}

func (l *loader) takeLabels(c *columns, h header, line int) error {
	c.labels = slices.Repeat([]int{absent}, len(l.common))
	for i, name := range h {
		q := l.questionFor(name)
		switch {
		case q >= 0 && c.labels[q] != absent:
			return l.errorf(line, "the columns %.60q and %.60q both label the question %.60q; rename one",
				c.names[c.labels[q]], name, l.common[q].ID)
		case q >= 0:
			c.labels[q], h[i] = i, ""
		}
	}
	// A label that stayed in the state would give the answer away.
	for i, name := range h {
		id := labelled(name)
		for q, column := range c.labels {
			switch {
			case column != absent || name == "state":
			case isBareLabel(name):
				return l.errorf(line, "the column %.60q does not say which question it labels; name it after one, such as %.60q", name, l.common[q].ID)
			case id != "" && misspells(id, l.common[q].ID):
				return l.nearMiss(name, l.common[q])
			}
		}
		if isNamedLabel(name) {
			l.skipLabel(id)
			h[i] = ""
		}
	}
	return nil
}

func (l *loader) nearMiss(column string, q *question) error {
	return l.errorf(l.header, "the column %.60q is nearly the question %.60q; give it that name if it holds labels, or one less like it", column, q.ID)
}

// questionFor returns the common question that a column labels, or -1.
func (l *loader) questionFor(name string) int {
	switch {
	case name == "" || isOneOf(name, "state"):
		return -1
	case len(l.common) == 1 && isBareLabel(name):
		return 0
	case len(l.common) == 1 && l.common[0].ID == loneID && isOneOf(name, loneID):
		return -1
	}
	if q := indexOf(l.common, name); q >= 0 {
		return q
	}
	return indexOf(l.common, labelled(name))
}
