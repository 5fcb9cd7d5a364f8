// Package timelog reads when requests came from a log: a table or JSON Lines with a field of times.
package timelog

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/sheet"
	"github.com/jevprobe/probe/internal/textfile"
)

const (
	maxFile = 256 * textfile.MiB
	// MaxSpan is the most from a log's first time to its last.
	MaxSpan = 366 * 24 * time.Hour
	// Rounded is what a spreadsheet leaves of a time since 1970 when it shows six digits.
	Rounded = 1e4 * time.Second
	// ExportAgain ends a message about such times.
	ExportAgain = "export it again, with the column formatted as whole numbers or text"

	wantTime = "want a time such as 2027-03-01T12:00:00.250Z, " +
		"or the seconds, milliseconds, microseconds or nanoseconds since 1970 with all their digits"
)

// IterationName is the field that is equal in the rows of one iteration.
const IterationName = "iteration"

// A Log is when its iterations came.
type Log struct {
	Times []time.Duration // in order, from 0
	Notes []string        // what was read in a way that the user may not expect
}

type reader struct {
	Log
	path       string
	field      string // of the times
	firstLine  int
	zoned      bool
	rows       int
	iterations map[string]int // places in Times

	earliest, latest moment
}

type moment struct {
	at   time.Duration
	line int
}

// Read reads a log, whose rows may be in any order.
func Read(path string) (*Log, error) {
	text, err := textfile.Read(path, maxFile)
	if err != nil {
		return nil, err
	}
	r := &reader{path: path, iterations: map[string]int{}}
	if document.IsJSON(path, text) {
		err = document.Records(path, text, r.add)
	} else if len(bytes.TrimSpace(text)) > 0 {
		err = r.readTable(text)
	}
	if err != nil {
		return nil, err
	}
	return &r.Log, r.finish()
}

func (r *reader) readTable(text []byte) error {
	t := sheet.Find(r.path, text, func(cells []string) (known int) {
		for _, name := range cells[:min(len(cells), 1000)] {
			if len(name) < 40 && strings.Count(name, " ") < 3 && says(name) > saysNothing {
				known++
			}
		}
		return known
	})
	names, firstLine := t.Cells, t.Line+1
	if slices.ContainsFunc(t.Cells, isTime) { // there is no header
		names, firstLine = make([]string, len(t.Cells)), t.Line
		for i := range names {
			names[i] = "column " + strconv.Itoa(i+1)
		}
	}
	objects := document.NewTable(r.path, names)
	return t.Each(firstLine, func(row sheet.Row) error {
		if strings.Join(row.Cells[min(len(names), len(row.Cells)):], "") != "" {
			return textfile.Errorf(r.path, row.Line, "the row has more cells than the header; put text that has a %q in quotes",
				t.Separator)
		}
		return r.add(objects.Row(row.Line, row.Cells))
	})
}

func isTime(text string) bool {
	_, isNumber := parseEpoch(text)
	_, _, isDate := ParseDate(text)
	return isNumber || isDate
}

// choose settles, by the first row, which field holds the times.
func (r *reader) choose(row *document.Node) error {
	fields, _ := row.Members()
	candidates := Candidates(row)
	named := slices.IndexFunc(fields, func(f *document.Node) bool { return says(f.Key) > saysNothing })
	switch {
	case len(candidates) > 1:
		return row.Errorf(`%s all hold times; name the one that says when a request came "start"`,
			present.Quoted(document.Keys(candidates)))
	case candidates == nil && named >= 0:
		return fmt.Errorf("%w (%q may count from any origin)", noTime(fields[named]), offsetName)
	case candidates == nil:
		return row.Errorf(`none of %s holds a time; name the field of times "time"; %s`,
			present.Quoted(document.Keys(fields)), wantTime)
	}
	r.field, r.firstLine = candidates[0].Key, row.Line
	_, r.zoned, _ = parseTime(candidates[0])
	if row.Member("state") != nil {
		r.notef("only the log's times are used; to send its states too, name its times %s and give it to %s",
			offsetName, setting.Cases)
	}
	return nil
}

func noTime(field *document.Node) error {
	text, _ := field.Text()
	return field.Errorf("%.60q is %.60q; %s", field.Key, text, wantTime)
}

func (r *reader) add(row *document.Node) error {
	if !row.Is(document.Object) {
		return row.Want(`an object such as {"time": "2027-03-01T12:00:00.250Z"}`)
	}
	if r.rows == 0 {
		if err := r.choose(row); err != nil {
			return err
		}
	}
	field := row.Get(r.field)
	if field == nil {
		return row.Errorf("the row has no %.60q; give it a time, or remove it", r.field)
	}
	at, zoned, ok := parseTime(field)
	if !ok {
		return noTime(field)
	}
	if zoned != r.zoned {
		return field.Errorf("only one of the times here and on line %d has a time zone; give it to all", r.firstLine)
	}
	if r.rows == 0 || at < r.earliest.at {
		r.earliest = moment{at, row.Line}
	}
	if at >= r.latest.at {
		r.latest = moment{at, row.Line}
	}
	r.rows++
	name, _ := row.Member(IterationName).Text()
	if place, ok := r.iterations[name]; ok {
		r.Times[place] = min(r.Times[place], at)
		return nil
	}
	if name != "" {
		r.iterations[strings.Clone(name)] = len(r.Times) // a cell would keep its whole line in memory
	}
	r.Times = append(r.Times, at)
	return nil
}

func (r *reader) finish() error {
	all := func(unit time.Duration) bool {
		return !slices.ContainsFunc(r.Times, func(at time.Duration) bool { return at%unit != 0 })
	}
	fromEpoch := r.earliest.at >= firstSecond*time.Second
	switch {
	case r.rows == 0:
		return textfile.Errorf(r.path, 0, "the file holds no times")
	case r.latest.at-r.earliest.at > MaxSpan:
		return textfile.Errorf(r.path, r.latest.line,
			"the time is over a year after that on line %d; a log may span a year at most", r.earliest.line)
	case fromEpoch && r.rows > 2 && all(Rounded):
		return textfile.Errorf(r.path, r.firstLine, "every time ends in zeros, as if a spreadsheet had rounded it; %s",
			ExportAgain)
	}
	slices.Sort(r.Times)
	if fromEpoch && all(time.Second) {
		r.spread()
	}
	for i := range r.Times {
		r.Times[i] -= r.earliest.at
	}
	if r.rows > len(r.Times) {
		r.notef("the log's %s are %s, by its field %q",
			present.Counted(r.rows, "row"), present.Counted(len(r.Times), "iteration"), IterationName)
	}
	return nil
}

// spread parts the rows that share a second in a log that has no finer times. They did not come at one instant.
func (r *reader) spread() {
	moved := false
	for i := len(r.Times) - 1; i > 0; i-- {
		if r.Times[i] == r.Times[i-1] {
			r.Times[i] += time.Duration(luck.Key(0).With(uint64(i)).Below(int(time.Second)))
			moved = true
		}
	}
	if moved {
		slices.Sort(r.Times)
		r.notef("the log's times are whole seconds, so those that share one are spread over it")
	}
}

func (r *reader) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}
