package cases

import (
	"bytes"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
)

// A loader builds a Set from the rows of one case file, whatever its format.
type loader struct {
	Options
	set   Set
	lines []int // where each case is

	common  []*question      // asked of every row that brings none of its own
	given   bool             // common came from a file, not from the scenario
	matches map[string]match // labels' keys among common
	own     ownQuestions
	files   stateFiles
	// unasked names labels that belong to no question, as many as a note lists.
	unasked []string

	header       int // its line, in a table
	suspects     []*suspect
	suspectByKey map[suspectKey]*suspect // nil for a name that suggests no labels
}

// A row is a case as its file gives it.
type row struct {
	line      int
	id        string
	state     jev.State
	stateFile string
	at        string
	own       []*question
	labels    []cell // one for each of own, or else of the common questions
}

// A cell is a label as it is written. Empty text is no label.
type cell struct {
	text string
	line int
}

func (l *loader) ask(questions jev.Questions) {
	l.set.Questions, l.common, l.matches = questions, nil, map[string]match{}
	for _, q := range questions {
		l.common = append(l.common, newQuestion(q))
	}
}

// questionsOf returns own, or the common questions in place of none.
func (l *loader) questionsOf(own []*question) []*question {
	if own != nil {
		return own
	}
	return l.common
}

func (l *loader) errorf(line int, format string, args ...any) error {
	return textfile.Errorf(l.Cases, line, format, args...)
}

func (l *loader) notef(format string, args ...any) {
	l.set.Notes = append(l.set.Notes, fmt.Sprintf(format, args...))
}

func (l *loader) read() error {
	extension := strings.ToLower(filepath.Ext(l.Cases))
	switch extension {
	case ".xlsx", ".xls", ".ods", ".numbers":
		return l.errorf(0, "this is a workbook; save the sheet as CSV in UTF-8")
	}
	text, err := textfile.Read(l.Cases, maxFile)
	if err != nil {
		return err
	}
	if err := l.parse(extension, text); err != nil {
		return err
	}
	if len(l.set.Cases) == 0 {
		return l.errorf(0, "the file holds no cases")
	}
	for _, step := range []func() error{l.nameOwnQuestions, l.checkSuspects, l.checkRepeats, l.checkLabels, l.orderByArrival} {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// yamlStart matches the ways in which a case file in YAML begins.
var yamlStart = regexp.MustCompile(`^(\s*#.*\n)*\s*(---|- +[\w"]+:|- +\{|[\w-]+: *\n)`)

func (l *loader) parse(extension string, text []byte) error {
	start := bytes.TrimSpace(text)
	switch {
	case len(start) == 0:
		return l.errorf(0, "the file is empty")
	case bytes.HasPrefix(start, []byte("```")):
		return l.errorf(0, "the file starts with a Markdown code fence; remove it")
	case extension == ".csv" || extension == ".tsv":
		return l.readTable(text)
	case document.IsJSON(l.Cases, text):
		if extension != ".json" && start[0] != '[' {
			if err := l.checkLines(text); err != nil {
				return err
			}
		}
		return l.readJSON(text)
	case extension == ".yaml" || extension == ".yml" || yamlStart.Match(start[:min(len(start), 4096)]):
		return l.readYAML(text)
	}
	return l.readTable(text)
}

func (l *loader) checkLines(text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; textfile.Size(len(line)) > maxLine {
			return l.errorf(number, "the line is longer than the limit of %v", maxLine)
		}
	}
	return nil
}

// add checks a row and makes it the next case.
func (l *loader) add(r *row) (err error) {
	if len(l.set.Cases) == maxCases {
		return l.errorf(r.line, "the file holds more than the limit of %d cases", maxCases)
	}
	c := Case{ID: strings.TrimSpace(r.id), State: r.state, Questions: l.set.Questions}
	if r.stateFile != "" {
		if c.State, err = l.files.read(filepath.Dir(l.Cases), r.stateFile); err != nil {
			return l.errorf(r.line, "state_file %.200q: %w", r.stateFile, err)
		}
	}
	if textfile.Size(len(c.State.JSON)) > maxState {
		return l.errorf(r.line, "the state is larger than the limit of %v", maxState)
	}
	if c.At, c.HasAt, err = parseArrival(r.at); err != nil {
		return l.errorf(r.line, "%w", err)
	}
	if err := l.keepOwn(r); err != nil {
		return err
	}
	questions := l.questionsOf(r.own)
	c.Labels = make([]int, len(questions))
	for i, q := range questions {
		if c.Labels[i], err = q.label(r.labels[i].text, l.OneBased); err != nil {
			return l.errorf(r.labels[i].line, "%w", err)
		}
	}
	l.set.Cases, l.lines = append(l.set.Cases, c), append(l.lines, r.line)
	return nil
}

// listed is the most names that a message lists.
const listed = 10

// quoteAll lists names in a message.
func quoteAll(names []string) string {
	var quoted []string
	for _, name := range names[:min(len(names), listed)] {
		quoted = append(quoted, fmt.Sprintf("%.40q", name))
	}
	if len(names) > listed {
		quoted = append(quoted, "...")
	}
	return strings.Join(quoted, ", ")
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
