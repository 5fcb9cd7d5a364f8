package casefile

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/label"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// A loader builds a Set from the rows of one case file, whatever its format.
// It keeps the first error, and stops at the end of that row or step.
type loader struct {
	cases.Options
	err error
	set Set

	common *questionList // asked of every row that brings none of its own
	given  bool          // common came from a file, not from the scenario
	own    ownQuestions
	files  map[string]jev.State // by the name that state_file gives
	table  *table               // nil for JSON and YAML

	fields    map[string]*field
	flagged   []string        // the keys of Options.Labels, in order
	flagsUsed map[string]bool // those of them that are a question
	keysFound map[string]bool // the columns or keys that Options name, and the file has
	suspects  []suspect
	// These have as many names as a message lists. unasked are those of labels that belong to no question.
	keys, sent, leftOut, unasked []string

	hasStateKey                      bool // the first case has "state" or "state_file"
	hasTime                          bool // the first case has no state, and may be a request in a log
	zoned                            bool // the first date in at_ms has a time zone
	firstDate                        int  // its line
	stateBytes, fileBytes, sentBytes textfile.Size
	labelCount                       int
	unaskedLine                      int
	comparisons                      int
	row                              row    // the one being read
	buf                              []byte // the state being built
}

func (l *loader) ask(questions jev.Questions) {
	l.set.Questions, l.common = questions, &questionList{named: questions}
	for _, q := range questions {
		l.common.add(q.ID, label.NewReader(q.Question), &tally{})
	}
}

// askFrom makes a file's questions the common ones.
func (l *loader) askFrom(root *document.Node) {
	questions, err := questionsIn(root)
	l.fail(err)
	l.ask(questions)
	l.given = true
}

func (l *loader) fail(err error) { l.err = cmp.Or(l.err, err) }

func (l *loader) failf(line int, format string, args ...any) {
	if l.err == nil {
		l.err = textfile.Errorf(l.Cases, line, format, args...)
	}
}

func (l *loader) text(n *document.Node) string {
	text, err := n.Text()
	l.fail(err)
	return text
}

func (l *loader) notef(format string, args ...any) {
	l.set.Notes = append(l.set.Notes, fmt.Sprintf(format, args...))
}

// yamlStart matches the ways in which a case file in YAML begins.
var yamlStart = regexp.MustCompile(`^(\s*#.*\n)*\s*(---|- +[\w"]+:|- +\{|[\w-]+: *\n)`)

func (l *loader) read() {
	extension := strings.ToLower(filepath.Ext(l.Cases))
	if isOneOf(extension, ".xlsx", ".xls", ".ods", ".numbers") {
		l.failf(0, "this is a workbook; save the sheet as CSV in UTF-8")
	}
	text, err := textfile.Read(l.Cases, maxFile)
	l.fail(err)
	start := bytes.TrimSpace(text)
	switch {
	case l.err != nil:
	case len(start) == 0:
		l.failf(0, "the file is empty")
	case bytes.HasPrefix(start, []byte("```")):
		l.failf(0, "the file starts with a Markdown code fence; remove it")
	case extension == ".csv" || extension == ".tsv":
		l.readTable(text)
	case document.IsJSON(l.Cases, text):
		l.readJSON(text, extension)
	case extension == ".yaml" || extension == ".yml" || yamlStart.Match(start[:min(len(start), 4096)]):
		root, err := document.ParseYAML(l.Cases, text)
		l.fail(err)
		l.readWhole(root)
	default:
		l.readTable(text)
	}
	if len(l.set.Cases) == 0 {
		l.failf(0, "the file holds no cases; a table needs a row of names, and then a row for each")
	}
}

func (l *loader) checkLines(text []byte) {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if textfile.Size(len(line)) > maxLine {
			l.failf(number, "the line is longer than the limit of %v", maxLine)
		}
	}
}

// remember adds a name to a list for a message, unless that has it or is full.
func remember(names *[]string, name string) {
	if len(*names) <= present.MostQuoted && !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
}
