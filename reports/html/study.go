package html

import (
	"io"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/capacity"
	"github.com/jevprobe/probe/reports/compare"
	"github.com/jevprobe/probe/reports/internal/draw"
	"github.com/jevprobe/probe/reports/tune"
)

// WriteComparison writes the report of a comparison.
func WriteComparison(w io.Writer, c *compare.Comparison) error {
	brief := c.Brief(false)
	all := contents{draw.OfComparison(c), brief.Tables}
	return studyPage(brief, c.Variants[0].Summary.Run, c.Complete,
		all.section("Verdicts", present.VerdictsTopic, ""),
		all.section("Requirements", present.GatesTopic, ""),
		all.section("Latency", present.LatencyTopic, ""),
		all.section("Answers", present.QualityTopic, ""),
		quoteSection("Questions", brief.Questions),
		quoteSection("Broken and fixed cases", brief.Cases),
		all.section("Each metric", present.MetricsTopic, "").captionedOnce(),
	).write(w)
}

// WriteCapacity writes the report of a capacity search.
func WriteCapacity(w io.Writer, s *capacity.Search) error {
	brief := s.Brief(false)
	all := contents{draw.OfCapacity(s), brief.Tables}
	return studyPage(brief, s.Steps[0].Summary.Run, s.Complete,
		all.section("Steps", present.StepsTopic, ""),
		all.section("Latency", present.LatencyTopic, ""),
	).write(w)
}

// WriteTuning writes the report of a tuning.
func WriteTuning(w io.Writer, t *tune.Tuning) error {
	brief := t.Brief(false)
	all := contents{draw.OfTuning(t), brief.Tables}
	return studyPage(brief, t.Run, t.Complete,
		all.section("Choices", present.VerdictsTopic, ""),
		all.section("In an outage", present.FailuresTopic, ""),
		section{Title: "Apply it", Listings: brief.Listings},
	).write(w)
}

// studyPage is the shell of a report on several runs, of which first was one.
func studyPage(b present.Brief, first record.Run, complete bool, sections ...section) page {
	sections = append(sections, section{Title: "Set-up", Facts: b.Setup})
	return page{Brief: b, Badges: sourceBadges(first, complete), Sections: sections, Footer: footer(first)}
}
