package html

import (
	"fmt"
	"io"
	"slices"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/draw"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/wording"
)

// Write writes the report of one run.
func Write(w io.Writer, s *reports.Summary) error {
	all := contents{tables: wording.Tables(s)}
	if s.Part.NoPlots == "" {
		all.figures = draw.OfRun(s)
	}
	tiles, answers := headlines(s), []section{qualitySection(s, all)}
	load := []section{
		all.section("Incidents", present.IncidentsTopic, ""),
		all.section("Latency", present.LatencyTopic, ""),
		all.section("Slow and failed calls", present.TailTopic, ""),
		all.section("Over time", present.TimeTopic, ""),
		all.section("Retries", present.RetriesTopic, ""),
		all.section("Failures", present.FailuresTopic, ""),
		all.section("Nodes", present.NodesTopic, ""),
	}
	body := slices.Concat(load, answers)
	if wording.LeadsWithAnswers(s) {
		tiles, body = append(answerHeadlines(s), tiles[0], tiles[len(tiles)-1]), slices.Concat(answers, load)
	}
	totals := section{Title: "Totals", Facts: wording.Overview(s)}
	p := page{
		Brief: present.Brief{
			Title: wording.Title(s), Finding: s.Finding, Headline: s.Headline, Warnings: s.Warnings, Notes: s.Notes,
		},
		Back:     s.Part.Linked,
		Badges:   append(sourceBadges(s.Run, s.Complete), gateBadges(s.Gates)...),
		Tiles:    tiles,
		Facts:    wording.Setup(s),
		Sections: slices.Concat([]section{gatesSection(s, all)}, body, []section{totals}),
		Footer:   footer(s.Run),
	}
	if s.Part.Name != "" {
		p.Title = s.Part.Name + ": " + p.Title
	}
	if s.Part.NoPlots != "" {
		p.Notes = append([]string{s.Part.NoPlots}, p.Notes...)
	}
	return p.write(w)
}

func gatesSection(s *reports.Summary, all contents) section {
	out := all.section("Requirements", present.GatesTopic, "")
	for _, t := range out.Tables {
		for i, row := range t.Rows {
			row[0].Class = string(gateTone(s.Gates[i]))
		}
	}
	return out
}

func gateTone(g summary.GateResult) tone {
	switch {
	case !g.Passed:
		return bad
	case !g.Settled:
		return caution
	}
	return good
}

// sourceBadges keep a mock's figures from passing for a real target's, and a part's for the whole.
func sourceBadges(run record.Run, complete bool) (badges []badge) {
	if run.Target.Profile != "" {
		badges = append(badges, badge{"mock target", caution})
	}
	if run.Simulated {
		badges = append(badges, badge{"simulated", caution})
	}
	if !complete {
		badges = append(badges, badge{"incomplete", bad})
	}
	return badges
}

func gateBadges(gates []summary.GateResult) []badge {
	tones := map[tone]int{}
	for _, g := range gates {
		tones[gateTone(g)]++
	}
	met := fmt.Sprintf("%d of %s met", tones[good]+tones[caution], present.Counted(len(gates), "requirement"))
	switch {
	case len(gates) == 0:
		return nil
	case tones[bad] > 0:
		return []badge{{met, bad}}
	case tones[caution] > 0:
		return []badge{{fmt.Sprintf("%s as measured; cannot tell for %d", met, tones[caution]), caution}}
	}
	return []badge{{met, good}}
}

// headlines are of calls or of whole iterations, as the finding is.
func headlines(s *reports.Summary) []tile {
	ms, share, count := present.Milliseconds, present.Share, present.FormatCount[int64]
	noun, success, l, unfinished := "call", s.Calls.Success, s.Calls.Latency, s.Calls.Unfinished
	if s.Flows() {
		noun, success, l, unfinished = "iteration", s.Iterations.Success, s.Iterations.Latency, s.Iterations.Unfinished
	}
	tiles := []tile{{"Success of " + noun + "s", share.Format(success.Value), likely(share, success.Interval)}}
	if unfinished > 0 {
		tiles[0].Detail = "lowered by " + count(unfinished) + " unfinished"
	}
	if l.Count > 0 {
		tiles = append(tiles,
			tile{"Median ok " + noun, ms.Format(l.P50), likely(ms, l.P50Interval)},
			tile{"p95 of ok " + noun + "s", ms.Format(l.P95), likely(ms, l.P95Interval)},
			tile{"Slowest ok " + noun, ms.Format(l.Max), "fastest " + ms.Format(l.Min)})
	}
	return append(tiles,
		tile{"Attempts", count(s.Attempts.Total), present.Ratio.Format(s.Attempts.PerRequest) + " per request"},
		tile{"Cost", present.Dollars.Format(s.Cost), count(s.Tokens.Input) + " input tokens"})
}

// likely gives an interval, or says why there is none.
func likely(unit present.Unit, i figure.Interval) string {
	if !i.Low.Known() || !i.High.Known() {
		return "too few to bound"
	}
	return unit.FormatInterval(i)
}

func footer(run record.Run) string {
	return fmt.Sprintf("Run on %s by probe %s. Latency counts from when work was due. "+
		"Intervals are at 95%% confidence.",
		run.Started.UTC().Format("2 January 2006 at 15:04 MST"), run.Program)
}
