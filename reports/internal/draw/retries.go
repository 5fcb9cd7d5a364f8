package draw

import (
	"fmt"
	"strconv"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
)

func retryTail(s *reports.Summary) *chart.Plot {
	if s.Calls.OK == 0 {
		return nil
	}
	lo, hi := chart.Extent(s.Calls.Latency.Min, s.Calls.Latency.Max)
	x := chart.LatencyAxis("Latency of ok calls", lo, hi)
	var names []string
	var ranges, tails []chart.Box
	var medians []plotter.XY
	var counts []chart.Note
	var hovers []chart.Hover
	for i, g := range s.RetryTail.Groups {
		row, l := float64(i), g.Latency
		names = append(names, strconv.Itoa(g.Attempts))
		if g.OrMore {
			names[i] += "+"
		}
		count := chart.Note{At: chart.XY(x.ValueAt(0.5), row+0.2), Text: present.FormatCount(g.OK) + " ok"}
		if g.Failed > 0 {
			count.Text += ", " + present.FormatCount(g.Failed) + " failed"
		}
		if g.OK > 0 {
			ranges = append(ranges, chart.Rect(float64(l.Min), row, float64(l.Max), row))
			tails = append(tails, chart.Rect(float64(l.P50), row, float64(l.P95), row))
			medians = append(medians, chart.XY(float64(l.P50), row))
			count.At = chart.XY(float64(l.P50), row-0.08)
			ms := present.Milliseconds.Format
			hovers = append(hovers, chart.Row(row,
				fmt.Sprintf("min %s, p50 %s, p95 %s, max %s", ms(l.Min), ms(l.P50), ms(l.P95), ms(l.Max))))
		}
		counts = append(counts, count)
	}
	thick := draw.LineStyle{Color: chart.Sky, Width: 8}
	marks := []chart.Mark{chart.Segments(chart.Thin(chart.Slate), ranges...), chart.Segments(thick, tails...),
		chart.Dots(chart.Dot(chart.Blue, 4.5), medians...), chart.Notes(chart.Ink, counts...), chart.Hovers(hovers...)}
	caption := "Each row is the calls that used so many attempts; " +
		"the step from one row to the next is what a retry adds."
	if !s.Retried() {
		caption = "No request was retried, so there is no tail: the one row is the latency of a single attempt."
	}
	keys := chart.Legend{chart.DotKey("p50", chart.Dot(chart.Blue, 4.5)), chart.LineKey("p50 to p95", thick),
		chart.LineKey("min to max", chart.Thin(chart.Slate))}
	return &chart.Plot{
		Name: "retry-tail", Title: "Retry tail", Topic: present.RetriesTopic,
		Caption: caption,
		Drawing: chart.New(x, keys,
			chart.NewPanel(chart.RowAxis("Attempts", names), 50+40*vg.Length(len(names)), marks...)),
	}
}
