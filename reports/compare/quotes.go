package compare

import (
	"fmt"
	"slices"

	"github.com/jevprobe/probe/internal/present"
)

// wordings has each wording of the labelled questions once, and says whose it is where they differ.
func (c *Comparison) wordings() (quotes []present.Quote) {
	for _, question := range c.rules.questions {
		wording := func(v *Variant) string {
			q := v.Summary.Quality[question]
			if q != nil {
				return q.Wording
			}
			return ""
		}
		for _, v := range c.Variants {
			alike := c.where(func(other *Variant) bool { return wording(other) == wording(v) })
			if alike[0] == v && wording(v) != "" {
				whose := when(len(alike) < len(c.Variants), "With %s.", names(alike))
				quotes = append(quotes, present.Quote{Name: question, About: whose, Text: wording(v)})
			}
		}
	}
	return quotes
}

// flippedCases has the states of the cases that casesTable names, where they are to be shown. The broken come first.
func (c *Comparison) flippedCases() []present.Quote {
	var allBroken, allFixed []present.Quote
	for _, v := range c.Variants {
		if v.arm.States == nil && v.base.arm.States == nil {
			continue
		}
		for _, question := range c.rules.questions {
			by := func(now string, quotes []present.Quote) []present.Quote {
				for i, q := range quotes {
					quotes[i].About = fmt.Sprintf("%s on %s with %s. %s", now, question, v.Name, q.About)
				}
				return quotes
			}
			fixed, broken := v.Answers[question].right.Quotes(namedCases, v.base.arm.States, v.arm.States)
			allBroken, allFixed = append(allBroken, by("Broken", broken)...), append(allFixed, by("Fixed", fixed)...)
		}
	}
	return slices.Concat(allBroken, allFixed)
}
