package draw

import (
	"fmt"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/reports/internal/chart"
	"github.com/jevprobe/probe/reports/internal/summary"
	"github.com/jevprobe/probe/reports/internal/wording"
)

func closeUp(in summary.Incident, number int) *chart.Plot {
	b := bars{points: in.CloseUp.Points}
	for _, p := range b.points {
		b.edges = append(b.edges, p.Start)
	}
	b.edges = append(b.edges, b.edges[len(b.edges)-1]+in.CloseUp.Step)
	rates := b.stack(
		count{"answered attempts", chart.Sky, func(p summary.Point) int64 { return p.Attempts - p.FailedAttempts }},
		count{"failed attempts", chart.Vermillion, func(p summary.Point) int64 { return p.FailedAttempts }})
	rates.line("iterations due", chart.Thin(chart.Ink), b.rates(func(p summary.Point) int64 { return p.Due }))
	rates.line("iterations lost", chart.Dashed(chart.Ink), b.rates(func(p summary.Point) int64 { return p.Lost }))
	ch := rates.chart()
	if in.Slowest.Known() {
		addLatency(&ch, in.CloseUp.Step, b.points,
			curve{"mean", chart.SeriesStyle(0), func(p summary.Point) figure.Figure { return p.Mean }}, slowest)
	}
	shade(&ch, in)
	caption := fmt.Sprintf("Each bar is %s. Latency is that of the ok iterations that came due in it. "+
		"For this part alone, give probe report the run's folder and %s %s %s %s.",
		present.FormatDuration(in.CloseUp.Step),
		setting.From, present.FormatClock(in.From.Duration()), setting.To, present.FormatClock(in.To.Duration()))
	return &chart.Plot{
		Name: fmt.Sprint("incident-", number), Title: wording.IncidentTitle(in),
		Topic: present.IncidentsTopic, Wide: true, Caption: caption, Drawing: ch,
	}
}

// maxShaded bounds the size of a plot of a run that has very many incidents.
const maxShaded = 200

// shade puts incidents behind the data of every panel.
func shade(ch *chart.Chart, incidents ...summary.Incident) {
	if len(incidents) == 0 {
		return
	}
	colour := chart.Faint(chart.Orange)
	for i, p := range ch.Panels {
		var boxes []chart.Box
		for _, in := range incidents[:min(len(incidents), maxShaded)] {
			boxes = append(boxes, chart.Rect(float64(in.From), p.Y.Min, float64(in.To), p.Y.Max))
		}
		ch.Panels[i].Marks = append([]chart.Mark{chart.Boxes(colour, boxes...)}, p.Marks...)
	}
	ch.Legend = append(ch.Legend, chart.BoxKey("incident", colour))
}
