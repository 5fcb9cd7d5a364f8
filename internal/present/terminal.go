package present

import (
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// screenWidth is the columns that text fits.
const screenWidth = 100

// Wrap writes a label and then text, in lines that fit a terminal and hang under the first.
func Wrap(label, text string) string {
	indent := uniseg.StringWidth(label)
	room := max(screenWidth-indent, 24)
	lines := Fill(unbreakable(text), func(line string) bool { return uniseg.StringWidth(line) <= room })
	return strings.TrimRight(label+strings.Join(lines, "\n"+strings.Repeat(" ", indent)), " ") + "\n"
}

// Fill joins words into lines, each as long as fits allows.
func Fill(words []string, fits func(line string) bool) (lines []string) {
	for _, word := range words {
		last := len(lines) - 1
		if last >= 0 && fits(lines[last]+" "+word) {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// unbreakable splits text into words, keeping a unit or a count with the word before it.
func unbreakable(text string) []string {
	var words []string
	for word := range strings.FieldsSeq(text) {
		unit := slices.Contains([]string{"µs", "ms", "s", "min", "h"}, strings.TrimRight(word, ".,;:)"))
		last := len(words) - 1
		if last >= 0 && (unit || strings.HasPrefix(word, "×")) {
			words[last] += " " + word
		} else {
			words = append(words, word)
		}
	}
	return words
}

// FactsText writes facts for a terminal, with their texts aligned.
func FactsText(facts []Fact) (text string) {
	width := 0
	for _, f := range facts {
		width = max(width, uniseg.StringWidth(f.Label))
	}
	for _, f := range facts {
		text += Wrap(pad(f.Label, width, false)+"  ", f.Text)
	}
	return text
}

// Text writes the table for a terminal, without its title. A last column of
// words wraps, and other columns of words are clipped where the table is too wide.
func (t Table) Text() string {
	if len(t.Rows) == 0 {
		return ""
	}
	var head []string
	for _, c := range t.Columns {
		head = append(head, c.Name)
	}
	rows := append([][]string{head}, t.Rows...)
	widths, last := t.widths(rows), len(head)-1
	var b strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row[:last] {
			line.WriteString(pad(cell, widths[i], t.Columns[i].Numeric) + "  ")
		}
		if t.Columns[last].Numeric {
			b.WriteString(strings.TrimRight(line.String()+pad(row[last], widths[last], true), " ") + "\n")
		} else {
			b.WriteString(Wrap(line.String(), row[last]))
		}
	}
	if t.Note != "" {
		b.WriteString(Wrap("", t.Note))
	}
	return b.String()
}

func (t Table) widths(rows [][]string) []int {
	const narrowest, wrapped = 16, 24
	widths, last := make([]int, len(t.Columns)), len(t.Columns)-1
	total := 2 * last
	for i := range widths {
		for _, row := range rows {
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
		if i == last && !t.Columns[i].Numeric {
			widths[i] = min(widths[i], wrapped)
		}
		total += widths[i]
	}
	for total > screenWidth {
		widest := -1
		for i, c := range t.Columns[:last] {
			if !c.Numeric && widths[i] > narrowest && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
		total--
	}
	return widths
}

// pad makes text take so many columns of a terminal.
func pad(text string, width int, right bool) string {
	for n := width; uniseg.StringWidth(text) > width; n-- {
		text = Clip(text, n)
	}
	space := strings.Repeat(" ", width-uniseg.StringWidth(text))
	if right {
		return space + text
	}
	return text + space
}

// WriteBlocks puts a blank line between those that are not empty.
func WriteBlocks(w io.Writer, blocks []string) error {
	_, err := io.WriteString(w, strings.Join(slices.DeleteFunc(blocks, func(b string) bool { return b == "" }), "\n"))
	return err
}

// WrapAll wraps each item under the same label.
func WrapAll(label string, list []string) (text string) {
	for _, item := range list {
		text += Wrap(label, Plain(item))
	}
	return text
}
