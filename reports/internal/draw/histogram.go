package draw

import (
	"math"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/chart"
)

func histogram(s *reports.Summary) *chart.Plot {
	ok, failed := s.Calls.Latency, s.Calls.FailedLatency
	if ok.Count+failed.Count == 0 {
		return nil
	}
	x := chart.HistogramAxis(chart.Extent(ok.Min, ok.Max, failed.Min, failed.Max))
	layers := histogramLayers(s, x)
	bins := float64(len(layers[0].Values))
	marks, keys, tallest := chart.Stack(layers, func(i float64) float64 { return x.ValueAt(i / bins) })
	marks = append(marks, binHovers(layers, x))
	y := chart.CountAxis("Calls", tallest*1.12)
	caption := "Each bar counts the calls that took that long from when they were due"
	if ok.Count > 0 {
		caption += "; p50 and p95 are of those that succeeded"
		p50, p95, top := float64(ok.P50), float64(ok.P95), y.Max*0.92
		names := []chart.Note{{At: chart.XY(p50, top), Text: "p50"}, {At: chart.XY(p95, top), Text: "p95"}}
		if x.Position(p95)-x.Position(p50) < 0.09 {
			names = []chart.Note{{At: chart.XY((p50+p95)/2, top), Text: "p50, p95"}}
		}
		marks = append(marks,
			chart.Segments(chart.Dashed(chart.Ink), chart.Rect(p50, 0, p50, top), chart.Rect(p95, 0, p95, top)),
			chart.Notes(chart.Ink, names...))
	}
	return &chart.Plot{
		Name: "latency-histogram", Title: "Latency of calls", Topic: present.LatencyTopic,
		Caption: caption + ".",
		Drawing: chart.New(x, keys, chart.NewPanel(y, chart.PanelHeight, marks...)),
	}
}

func binHovers(layers []chart.Layer, x chart.Axis) chart.Mark {
	var hovers []chart.Hover
	bins := float64(len(layers[0].Values))
	for i := range layers[0].Values {
		var counts present.Phrases
		for _, l := range layers {
			counts.Count(int64(l.Values[i]), l.Name)
		}
		from, to := x.ValueAt(float64(i)/bins), x.ValueAt(float64(i+1)/bins)
		span := figure.Interval{Low: figure.Figure(from), High: figure.Figure(to)}
		if len(counts) > 0 {
			text := present.Milliseconds.FormatInterval(span) + ": " + counts.String()
			hovers = append(hovers, chart.Column(from, to, text))
		}
	}
	return chart.Hovers(hovers...)
}

// histogramLayers counts calls in bins of equal width on the axis.
func histogramLayers(s *reports.Summary, x chart.Axis) []chart.Layer {
	calls := s.Calls.Latency.Count + s.Calls.FailedLatency.Count
	bins := min(max(int(2*math.Sqrt(float64(calls))), 25), 45) | 1 // odd, so that a lone value is mid-bar
	first := chart.Layer{Name: "ok at the first attempt", Colour: chart.Blue, Values: make([]float64, bins)}
	retried := chart.Layer{Name: "ok after retries", Colour: chart.Sky, Values: make([]float64, bins)}
	failed := chart.Layer{Name: "failed", Colour: chart.Vermillion, Values: make([]float64, bins)}
	count := func(l chart.Layer, d stats.Distribution) {
		for latency, n := range d.Values() {
			l.Values[min(int(x.Position(stats.Millis(latency))*float64(bins)), bins-1)] += float64(n)
		}
	}
	for _, g := range s.RetryTail.Groups {
		if g.Attempts > 1 {
			count(retried, g.Latency.Distribution)
		} else {
			count(first, g.Latency.Distribution)
		}
	}
	count(failed, s.Calls.FailedLatency.Distribution)
	return []chart.Layer{first, retried, failed}
}
