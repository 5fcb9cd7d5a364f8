package fit

import (
	"fmt"
	"io"
	"strings"
	"time"

	json "github.com/goccy/go-json"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/slice"
)

// YAML is the profile's file.
func (r *Result) YAML() ([]byte, error) {
	text, err := json.Marshal(r.Profile)
	if err != nil {
		return nil, err
	}
	return document.YAML(text)
}

// WriteText writes what was found, what the run could not show, and how near the profile comes.
func (r *Result) WriteText(w io.Writer) error {
	p := r.Profile
	var doubts string
	if p.Range.Doubts != nil {
		doubts = present.Wrap("Warning: ", "No simulation on this profile will confirm or recommend anything: "+
			strings.Join(p.Range.Doubts, "; ")+". A longer survey may settle that.")
	}
	checked := "The run's own attempts, beside a simulation of them on the profile:"
	if r.HeldOut {
		checked = "The survey's last stretch, which was not fitted, beside the profile's prediction of it:"
	}
	return present.WriteBlocks(w, []string{
		doubts + present.WrapAll("Warning: ", r.Warnings), present.Wrap("", "A profile "+p.About+"."),
		"Found:\n" + present.WrapAll("- ", p.Measured), "Not shown by this run:\n" + present.WrapAll("- ", p.Assumed),
		present.Wrap("", describeRange(p.Range)), present.Wrap("", checked) + r.table().Text(),
	})
}

func describeRange(r *profile.Range) string {
	span := func(s profile.Span) string {
		if s.Least == s.Most {
			return count(s.Most)
		}
		return count(s.Least) + " to " + count(s.Most)
	}
	peaks := slice.Map(r.Busiest, func(p profile.Peak) string { return count(p.Requests) + " in " + lasting(p.Per) })
	return fmt.Sprintf("In %s the run had %s in flight, %s questions and %s tokens in a request, and up to %s. "+
		"A simulation outside that range says so.", present.FormatDuration(time.Duration(r.Length)),
		span(r.InFlight), span(r.Questions), span(r.Tokens), strings.Join(peaks, ", "))
}

func (r *Result) table() present.Table {
	t := present.NewTable("", "", "attempts", ">measured", ">simulated", ">off by")
	for _, p := range r.Check {
		unit, off := present.Milliseconds, fmt.Sprintf("%+.1f%%", 100*(p.Simulated/p.Measured-1))
		if p.Figure == success {
			unit, off = present.Share, fmt.Sprintf("%+.1f points", 100*(p.Simulated-p.Measured))
		}
		if !(p.Simulated - p.Measured).Known() {
			off = "n/a"
		} else if p.far() && !p.Missed {
			off += ", as chance may be"
		}
		t.Add(p.Figure, unit.Format(p.Measured), unit.Format(p.Simulated), off)
	}
	return t
}
