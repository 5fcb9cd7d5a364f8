package html

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/slice"
)

// These bound what one kind of users' text adds to a page.
const (
	maxQuotes    = 120
	maxQuoteText = 80_000 // bytes, after escaping
)

// quotesOf makes quotes printable. Each is cut to its share of the room, on a page that has so many of their kind.
func quotesOf(quotes []present.Quote, inPage int) (out []present.Quote) {
	room := maxQuoteText / min(max(inPage, 1), maxQuotes)
	for _, q := range quotes[:min(len(quotes), maxQuotes)] {
		lines := slice.Map(strings.Split(clipEscaped(strings.TrimSpace(q.Text), room), "\n"), present.Plain)
		out = append(out, present.Quote{Name: shorten(q.Name, 60), About: q.About, Text: strings.Join(lines, "\n")})
	}
	return out
}

// clipEscaped cuts text to a paragraph, and further until it takes no more than so many bytes of a page.
func clipEscaped(text string, room int) string {
	const escaped = 5 // the most bytes that one character takes, as in "&amp;"
	characters := 0
	for i, r := range text {
		size := utf8.RuneLen(r)
		if strings.ContainsRune(`&<>"'+`, r) {
			size = escaped
		}
		room, characters = room-size, characters+1
		if room < 0 || characters > longText {
			return text[:i] + "…"
		}
	}
	return text
}

// quoteSection shows all the quotes of one kind.
func quoteSection(title string, quotes []present.Quote) section {
	s := section{Title: title, Quotes: quotesOf(quotes, len(quotes))}
	if len(quotes) > maxQuotes {
		s.Lead = fmt.Sprintf("The first %d of %s.", maxQuotes, present.FormatCount(len(quotes)))
	}
	return s
}
