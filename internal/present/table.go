package present

import (
	"fmt"
	"slices"
	"strings"
)

// A Fact is one labelled line, such as "success" and "96% (86.3% to 99.5%)".
type Fact struct{ Label, Text string }

// Facts makes a list of those that have something to say.
func Facts(all []Fact) []Fact {
	for i := range all {
		all[i].Text = Plain(all[i].Text)
	}
	return slices.DeleteFunc(all, func(f Fact) bool { return f.Text == "" })
}

// A Table is formatted figures, ready for any renderer. Its cells are plain text.
type Table struct {
	Topic    Topic
	Question string // the key of the one question that it is about, if any
	Title    string
	Columns  []Column
	Rows     [][]string
	Note     string // to go under it
	// Shares is set in a confusion matrix: for each numeric cell, its share of its row's answers.
	Shares [][]float64
	// Links has, by row, the folder of the page that the row leads to.
	Links map[int]string
	// Chosen is the recommended row, counted from 1, or 0.
	Chosen int
}

// A Column heads a table's column.
type Column struct {
	Name    string
	Numeric bool // aligned to the right
}

// A Topic lets a renderer put a table beside the plots that go with it.
type Topic string

// The topics.
const (
	GatesTopic     Topic = "gates"
	LatencyTopic   Topic = "latency"
	IncidentsTopic Topic = "incidents"
	TailTopic      Topic = "tail"
	TimeTopic      Topic = "time"
	RetriesTopic   Topic = "retries"
	FailuresTopic  Topic = "failures"
	QualityTopic   Topic = "quality"
	NodesTopic     Topic = "nodes"
	StepsTopic     Topic = "steps"
	VerdictsTopic  Topic = "verdicts"
	MetricsTopic   Topic = "metrics"
)

// Heading is the title, with the question where the table is about one.
func (t Table) Heading() string {
	if t.Question == "" {
		return t.Title
	}
	return t.Title + ": " + Plain(t.Question)
}

// Filled keeps the tables that have rows.
func Filled(tables ...Table) []Table {
	return slices.DeleteFunc(slices.Clone(tables), func(t Table) bool { return len(t.Rows) == 0 })
}

// NewTable takes the columns' names. One that starts with ">" is numeric.
func NewTable(topic Topic, title string, columns ...string) Table {
	t := Table{Topic: topic, Title: Plain(title), Links: map[int]string{}}
	for _, column := range columns {
		name, numeric := strings.CutPrefix(column, ">")
		t.Columns = append(t.Columns, Column{Name: name, Numeric: numeric})
	}
	return t
}

// Add adds a row, and makes its cells plain.
func (t *Table) Add(cells ...string) {
	for i, cell := range cells {
		cells[i] = Plain(cell)
	}
	t.Rows = append(t.Rows, cells)
}

// Limit keeps the first n rows, and says so.
func (t Table) Limit(n int) Table {
	more := len(t.Rows) - n
	if more > 0 {
		t.Rows = t.Rows[:n]
		t.Note = strings.TrimSpace(fmt.Sprintf("summary.json has %s. %s", Counted(more, "more row"), t.Note))
	}
	return t
}

// Choose marks a row as the recommended one, with a word such as "use" in one of its cells.
func (t *Table) Choose(row, column int, word string) {
	t.Chosen = row + 1
	t.Rows[row][column] = Join(t.Rows[row][column], "← "+word)
}

// WithoutBlanks drops the columns in which no row has anything to say.
func (t Table) WithoutBlanks() Table {
	for i := range slices.Backward(t.Columns) {
		if !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[i] != "" }) {
			t.drop(i)
		}
	}
	return t
}

// WithoutConstants drops the columns after the first few that are the same in every row. The note gives their values.
func (t Table) WithoutConstants(keep int) Table {
	if len(t.Rows) < 2 {
		return t
	}
	var same Phrases
	for i := len(t.Columns) - 1; i >= keep; i-- {
		first := t.Rows[0][i]
		if !slices.ContainsFunc(t.Rows, func(row []string) bool { return row[i] != first }) {
			same.AddIf(first != "", "%s %s", t.Columns[i].Name, first)
			t.drop(i)
		}
	}
	if len(same) > 0 {
		slices.Reverse(same)
		t.Note = Join("The same in every row: "+same.String()+".", t.Note)
	}
	return t
}

func (t *Table) drop(column int) {
	t.Columns = slices.Delete(t.Columns, column, column+1)
	for r := range t.Rows {
		t.Rows[r] = slices.Delete(t.Rows[r], column, column+1)
	}
}
