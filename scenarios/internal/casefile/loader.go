package casefile

import (
	"bytes"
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
type loader struct {
	cases.Options
	set   Set
	lines []int // where each case is

	common *questionList // asked of every row that brings none of its own
	given  bool          // common came from a file, not from the scenario
	own    ownQuestions
	files  stateFiles
	table  *table // nil for JSON and YAML

	fields    map[string]*field
	flagged   []string        // the keys of Options.Labels, in order
	flagsUsed map[string]bool // those of them that are a question
	keysFound map[string]bool // the columns or keys that Options name, and the file has
	suspects  []suspect
	// These have as many names as a message lists. unasked are those of labels that belong to no question.
	keys, sent, leftOut, unasked []string

	hasStateKey bool // the first case has "state" or "state_file"
	hasTime     bool // the first case has a field that may say when it came
	isLog       bool // and no at_ms, so its times are not followed
	zoned       bool // the first date in at_ms has a time zone
	firstDate   int  // its line
	stateBytes  textfile.Size
	labelCount  int
	unaskedLine int
	comparisons int
	row         row    // the one being read
	buf         []byte // the state being built
}

func (l *loader) ask(questions jev.Questions) {
	l.set.Questions, l.common = questions, &questionList{named: questions}
	for _, q := range questions {
		l.common.add(q.ID, label.NewReader(q.Question), &tally{})
	}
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
		return l.errorf(0, "the file holds no cases; a table needs a row of names, and then a row for each")
	}
	steps := []func() error{l.checkNamed, l.nameOwnQuestions, l.checkLabels, l.checkRepeats, l.orderByArrival}
	for _, step := range steps {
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
		number++
		if textfile.Size(len(line)) > maxLine {
			return l.errorf(number, "the line is longer than the limit of %v", maxLine)
		}
	}
	return nil
}

// remember adds a name to a list for a message, unless that has it or is full.
func remember(names *[]string, name string) {
	if len(*names) <= present.MostQuoted && !slices.Contains(*names, name) {
		*names = append(*names, name)
	}
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}
