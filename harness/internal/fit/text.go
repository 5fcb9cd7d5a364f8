package fit

import (
	"fmt"
	"io"
	"math"
	"strings"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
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
		b.WriteString(reports.Wrap("Warning: ", warning))
	}
	b.WriteString(reports.Wrap("", "A profile "+r.Profile.About+".") + "\n" + r.table().Text())
	for _, list := range []struct {
		title string
		items []string
	}{{"Found", r.Profile.Measured}, {"Not shown by this run", r.Profile.Assumed}} {
		b.WriteString("\n" + list.title + ":\n")
		for _, item := range list.items {
			b.WriteString(reports.Wrap("- ", item))
		}
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func (r *Result) table() reports.Table {
	t := reports.Table{Columns: []reports.Column{
		{Name: "calls"}, {Name: "measured", Numeric: true}, {Name: "95% interval", Numeric: true}, {Name: "simulated",
			Numeric: true}, {Name: "off by", Numeric: true},
	}}
	var missed []string
	row := func(name string, unit reports.Unit, measured stats.Bounded, simulated float64) {
		off, tolerance := fmt.Sprintf("%+.1f%%", 100*(simulated/measured.Value-1)), 0.1*measured.Value
		if unit == reports.Share {
			off, tolerance = fmt.Sprintf("%+.1f points", 100*(simulated-measured.Value)), 0.005
		}
		if math.IsNaN(simulated-measured.Value) || measured.Value == 0 && unit != reports.Share {
			off = "n/a"
		}
		if (simulated < measured.Low || simulated > measured.High) && math.Abs(simulated-measured.Value) > tolerance {
			missed = append(missed, name)
		}
		interval := reports.Interval{Low: reports.Figure(measured.Low), High: reports.Figure(measured.High)}
		t.Rows = append(t.Rows, []string{name, unit.Format(reports.Figure(measured.Value)),
			unit.FormatInterval(interval), unit.Format(reports.Figure(simulated)), off})
	}
	for _, p := range []int{50, 90, 95, 99} {
		q := float64(p) / 100
		row(fmt.Sprint("p", p), reports.Milliseconds, r.Measured.Latency.Estimate(q), r.Simulated.Latency.Quantile(q))
	}
	row("success", reports.Share, r.Measured.Success, r.Simulated.Success.Value)
	row("first try", reports.Share, r.Measured.FirstTry, r.Simulated.FirstTry.Value)
	if missed != nil {
		t.Note = "The profile does not reproduce the run's " + strings.Join(missed, ", ") + "."
	}
	return t
}
