// Package confusion gives the precision and recall of each option of a question, for a run and for a journal alike.
package confusion

import (
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
)

// Counts has one element for each option of a question.
type Counts []struct {
	precision, recall stats.Tally  // of all answers
	labelled          stats.Errors // distinct cases, by their first answer
	picked            int64        // likewise
}

// Add takes an answer, which may be its case's first.
func (c Counts) Add(label, pick int, first bool) {
	c[label].recall.N++
	c[pick].precision.N++
	if label == pick {
		c[label].recall.Hits++
		c[pick].precision.Hits++
	}
	if !first {
		return
	}
	c[label].labelled.Cases++
	c[pick].picked++
	if label != pick {
		c[label].labelled.Wrong++
	}
}

// An Option is how well one option was told from the rest.
type Option struct {
	Option    string          `json:"option"`
	Cases     int64           `json:"cases"`     // distinct ones with this label
	Missed    int64           `json:"missed"`    // those of them whose first answer was wrong
	Precision figure.Estimate `json:"precision"` // right answers, over those that picked it
	Recall    figure.Estimate `json:"recall"`    // right answers, over those with this label
}

// Options describes those that were a label or a pick: over all answers, with the intervals of the distinct cases.
func (c Counts) Options(names []string) []Option {
	options := []Option{}
	for i, o := range c {
		if o.recall.N+o.precision.N > 0 {
			options = append(options, Option{
				Option: names[i], Cases: o.labelled.Cases, Missed: o.labelled.Wrong,
				Precision: figure.Of(o.precision.EstimateAs(float64(min(max(o.picked, 1), o.precision.N)))),
				Recall:    figure.Of(o.recall.EstimateAs(float64(o.labelled.Cases))),
			})
		}
	}
	return options
}

// Note explains a table of options.
const Note = "precision: of the answers that picked it, the share that was right. " +
	"recall: of the cases with that label, the share that was found."

// Row is the option's name, cases, precision and recall.
func (o Option) Row() []string {
	return []string{present.Clip(o.Option, 60), present.FormatCount(o.Cases),
		present.Share.FormatEstimate(o.Precision), present.Share.FormatEstimate(o.Recall)}
}

// Table lists one question's options.
func Table(options []Option) present.Table {
	t := present.NewTable(present.QualityTopic, "Precision and recall", "option", ">cases", ">precision", ">recall")
	for _, o := range options {
		t.Add(o.Row()...)
	}
	t.Note = Note
	return t
}
