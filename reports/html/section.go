package html

import (
	"cmp"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports/internal/chart"
)

// A section shows its fields in this order, and is left out when it has only a title.
type section struct {
	Title    string
	Badge    badge
	Lead     string
	Quotes   []present.Quote
	Tiles    []tile
	Facts    []present.Fact
	Figures  []*chart.Plot
	Tables   []table
	Listings []present.Listing
	Parts    []section // under headings of their own
	Room     *room     // the page's
}

func (s section) empty() bool {
	blocks := len(s.Quotes) + len(s.Tiles) + len(s.Facts) + len(s.Figures) + len(s.Tables) + len(s.Listings)
	return s.Lead == "" && blocks+len(s.Parts) == 0
}

// contents is all of a report's figures and tables, to be dealt out to sections.
type contents struct {
	figures []*chart.Plot
	tables  []present.Table
}

// section gathers what there is on a topic: about one question or, given "", about none in particular.
func (c contents) section(title string, topic present.Topic, question string) section {
	s := section{Title: title}
	for _, f := range c.figures {
		if f.Topic == topic && f.Question == question {
			s.Figures = append(s.Figures, f)
		}
	}
	for _, t := range c.tables {
		if t.Topic == topic && t.Question == question {
			if t.Title == title {
				t.Title = ""
			}
			s.Tables = append(s.Tables, tableOf(t))
		}
	}
	return s
}

// captionedOnce leads with the first figure's caption, for figures that all read the same way.
func (s section) captionedOnce() section {
	for _, f := range s.Figures {
		s.Lead, f.Caption = cmp.Or(s.Lead, f.Caption), ""
	}
	return s
}
