package plots

import (
	"strconv"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/reports"
)

func retryTail(s *reports.Summary) *Figure {
	if s.Calls.OK == 0 {
		return nil
	}
	lo, hi := extent(s.Calls.Latency.Min, s.Calls.Latency.Max)
	x := latencyAxis("Latency of ok calls", lo, hi)
	var names []string
	var ranges, tails []box
	var medians []plotter.XY
	var counts []note
	for i, g := range s.RetryTail.Groups {
		row, l := float64(i), g.Latency
		names = append(names, strconv.Itoa(g.Attempts))
		if g.OrMore {
			names[i] += "+"
		}
		count := note{xy(x.valueAt(0.5), row+0.2), present.FormatCount(g.OK) + " ok"}
		if g.Failed > 0 {
			count.text += ", " + present.FormatCount(g.Failed) + " failed"
		}
		if g.OK > 0 {
			ranges = append(ranges, box{float64(l.Min), row, float64(l.Max), row})
			tails = append(tails, box{float64(l.P50), row, float64(l.P95), row})
			medians = append(medians, xy(float64(l.P50), row))
			count.at = xy(float64(l.P50), row-0.08)
		}
		counts = append(counts, count)
	}
	thick := draw.LineStyle{Color: sky, Width: 8}
	marks := []mark{segments(thin(slate), ranges...), segments(thick, tails...), dots(dot(blue, 4.5), medians...), notes(ink, counts...)}
	caption := "Each row is the calls that used so many attempts; the step from one row to the next is what a retry adds."
	if s.Attempts.PerRequest <= 1 {
		caption = "No request was retried, so there is no tail: the one row is the latency of a single attempt."
	}
	return &Figure{
		Name: "retry-tail", Title: "Retry tail", Topic: present.RetriesTopic,
		Caption: caption,
		drawing: chart{
			x:      x,
			legend: legend{dotKey("p50", dot(blue, 4.5)), lineKey("p50 to p95", thick), lineKey("min to max", thin(slate))},
			panels: []panel{{rowAxis("Attempts", names), 50 + 40*vg.Length(len(names)), marks}},
		},
	}
}
