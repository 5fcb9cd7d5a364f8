package fit

import (
	"fmt"
	"io"
	"math"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/stats"
)

// YAML is the profile's file.
func (r *Result) YAML() ([]byte, error) {
	text, err := json.Marshal(r.Profile)
	if err != nil {
		return nil, err
	}
	return document.YAML(text)
}

// WriteText writes the run beside its simulation, what was found, and what the run could not show.
func (r *Result) WriteText(w io.Writer) error {
	var b strings.Builder
	for _, warning := range r.Warnings {
		b.WriteString(present.Wrap("Warning: ", warning))
	}
	b.WriteString(present.Wrap("", "A profile "+r.Profile.About+".") + "\n" + r.table().Text())
	for _, list := range []struct {
		title string
		items []string
	}{{"Found", r.Profile.Measured}, {"Not shown by this run", r.Profile.Assumed}} {
		b.WriteString("\n" + list.title + ":\n")
		for _, item := range list.items {
			b.WriteString(present.Wrap("- ", item))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (r *Result) table() present.Table {
	t := present.NewTable("", "", "calls", ">measured", ">95% interval", ">simulated", ">off by")
	var missed []string
	row := func(name string, unit present.Unit, measured stats.Bounded, simulated float64) {
		off, tolerance := fmt.Sprintf("%+.1f%%", 100*(simulated/measured.Value-1)), 0.1*measured.Value
		if unit == present.Share {
			off, tolerance = fmt.Sprintf("%+.1f points", 100*(simulated-measured.Value)), 0.005
		}
		if math.IsNaN(simulated-measured.Value) || measured.Value == 0 && unit != present.Share {
			off = "n/a"
		}
		if (simulated < measured.Low || simulated > measured.High) && math.Abs(simulated-measured.Value) > tolerance {
			missed = append(missed, name)
		}
		t.Add(name, unit.Format(figure.Figure(measured.Value)),
			unit.FormatInterval(figure.Of(measured).Interval), unit.Format(figure.Figure(simulated)), off)
	}
	for _, p := range []int{50, 90, 95, 99} {
		q := float64(p) / 100
		row(fmt.Sprint("p", p), present.Milliseconds, r.Measured.Latency.Estimate(q), r.Simulated.Latency.Quantile(q))
	}
	row("success", present.Share, r.Measured.Success, r.Simulated.Success.Value)
	row("first try", present.Share, r.Measured.FirstTry, r.Simulated.FirstTry.Value)
	if missed != nil {
		t.Note = "The profile does not reproduce the run's " + strings.Join(missed, ", ") + "."
	}
	return t
}
