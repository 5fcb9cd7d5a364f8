package html

import (
	"fmt"
	"html/template"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/jevprobe/probe/internal/present"
)

// A table is a present.Table whose cells may be styled.
type table struct {
	Title, Note string
	Class       string
	Columns     []present.Column
	Rows        [][]cell
	Chosen      int // the recommended row, or -1
}

type cell struct {
	Text, Class string
	Link        string // the folder of a page, whose name is never a user's
}

// These bound the size of a page.
const (
	maxRows      = 200
	maxCards     = 60
	maxTableText = 20_000 // bytes, after escaping
)

// Wide reports whether the table would be cramped in half of the page.
func (t table) Wide() bool { return t.width() > 74 }

// Cards reports whether a phone would leave some of the table, such as a verdict or a p95, out of view.
// Cards repeat the columns' names, so a long table scrolls instead.
func (t table) Cards() bool { return t.width() > 48 && len(t.Rows) <= maxCards && t.Class != "matrix" }

func (t table) width() (characters int) {
	for i, column := range t.Columns {
		longest := utf8.RuneCountInString(column.Name)
		for _, row := range t.Rows {
			longest = max(longest, utf8.RuneCountInString(row[i].Text))
		}
		characters += longest + 3
	}
	return characters
}

// Body is the rows. A template would take longer over their cells than over all the rest of a page.
func (t table) Body() template.HTML {
	var out strings.Builder
	write := func(before, text, after string) {
		out.WriteString(before)
		out.WriteString(template.HTMLEscapeString(text))
		out.WriteString(after)
	}
	cards := t.Cards()
	for n, row := range t.Rows {
		out.WriteString("\n<tr")
		if n == t.Chosen {
			out.WriteString(` class="chosen"`)
		}
		out.WriteString(">")
		for i, c := range row {
			out.WriteString("<td")
			if c.Class != "" {
				write(` class="`, c.Class, `"`)
			}
			if cards && i > 0 && c.Text != "" {
				write(` data-name="`, shorten(t.Columns[i].Name, shortText), `"`)
			}
			if c.Link == "" {
				write(">", c.Text, "</td>")
				continue
			}
			write(`><a href="`, c.Link, `/report.html">`)
			write("", c.Text, "</a></td>")
		}
		out.WriteString("</tr>")
	}
	return template.HTML(out.String())
}

func tableOf(t present.Table) table {
	out := table{Title: t.Title, Note: t.Note, Columns: t.Columns, Chosen: t.Chosen - 1}
	size := 0
	for shown, row := range t.Rows {
		if shown == maxRows || size > maxTableText {
			out.Note = strings.TrimSpace(fmt.Sprintf("The first %d of %s rows; summary.json has them all. %s",
				shown, present.FormatCount(len(t.Rows)), t.Note))
			break
		}
		cells := make([]cell, len(row))
		for i, text := range row {
			cells[i].Text = shorten(text, shortText)
			size += len(template.HTMLEscapeString(cells[i].Text))
			if t.Columns[i].Numeric {
				cells[i].Class = "n"
			}
		}
		cells[0].Link = t.Links[shown]
		out.Rows = append(out.Rows, cells)
	}
	if t.Shares != nil {
		out.shade(t.Shares)
	}
	return out
}

// shade tints a confusion matrix by each cell's share of its row.
func (t *table) shade(shares [][]float64) {
	for label, row := range t.Rows {
		for pick, share := range shares[label] {
			kind := "wrong"
			if label == pick {
				kind = "right"
			}
			if share > 0 {
				row[1+pick].Class += fmt.Sprint(" ", kind, math.Ceil(4*share))
			}
		}
	}
	t.Class, t.Note = "matrix", "The diagonal is right; a darker cell holds more of its row."
}
