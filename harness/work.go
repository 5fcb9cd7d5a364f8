package harness

import (
	"path/filepath"
	"slices"

	"github.com/jevprobe/probe/harness/internal/traffic"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// work is what a Config's files hold: what iterations do and, with traffic, when they come.
type work struct {
	scenario *scenarios.Scenario
	traffic  *traffic.Traffic // nil for any other load
	// replays is set when iterations make the traffic's own calls, and do not run the scenario.
	replays bool
}

// readWork reads the scenario and the traffic. usual is the scenario of a Config that names none and has no calls.
func readWork(c Config, usual string) (w work, err error) {
	o := c.Scenario
	named := o.Scenario != "" || o.Root != nil || o.Cases.Cases != ""
	if c.Load.Traffic != "" {
		if w.traffic, err = traffic.Open(c.Load.Traffic); err != nil {
			return w, setting.Traffic.Wrap(err)
		}
		w.replays = !named && w.traffic.Calls > 0
	}
	switch {
	case w.replays:
		if o.Inputs != nil || o.States > 0 {
			return w, setting.States.Errorf("and other inputs need a %s: a capture has its own", setting.Scenario)
		}
		// This stands in for a scenario that has no settings and no labels.
		o.Scenario, o.Root, o.Inputs = w.traffic.Name, &scenarios.Wait{}, []any{""}
	case !named:
		o.Scenario = usual
	}
	if w.scenario, err = scenarios.Load(o); err != nil {
		return w, err
	}
	calls := w.scenario.CallLog()
	if calls != nil && followsCases(c.Load) {
		w.traffic, w.replays = traffic.OfCalls(filepath.Base(w.scenario.Sources().Cases), calls), true
	}
	w.traffic, err = w.traffic.After(c.Load.Skip)
	return w, err
}

// followsCases reports whether a load leaves the times to its cases.
func followsCases(l Load) bool {
	paced := l.Rate != 0 || l.Concurrency != 0 || l.Traffic+l.Stages != ""
	return !paced && (l.Arrivals == "" || l.Replayed())
}

// captured reports whether the calls are a capture's.
func (w work) captured() bool { return w.replays && w.scenario.Info().Cases == 0 }

func (w work) info() record.Scenario {
	s := w.scenario.Info()
	if w.captured() {
		s = record.Scenario{Name: s.Name, Inputs: "traffic", Questions: []record.Question{}}
		s.Nodes = []record.NodeInfo{{Path: "$", ID: s.Name, Kind: "ask"}}
	}
	switch {
	case w.traffic == nil:
	case w.replays || w.traffic.Calls == 0:
		s.Notes = slices.Concat(s.Notes, w.traffic.Gaps, w.traffic.Notes)
	default:
		s.Notes = append(slices.Concat(s.Notes, w.traffic.Gaps),
			"the scenario runs at the capture's times, in place of its calls")
	}
	if w.replays {
		s.OneCall = w.traffic.MostCalls == 1 && !w.captured()
	}
	return s
}

// bounds is the most calls in an iteration, and about how many tokens one bills.
func (w work) bounds() (calls, tokens int) {
	if w.replays {
		return int(w.traffic.MostCalls), int(w.traffic.Tokens / w.traffic.Iterations)
	}
	return w.scenario.Bounds()
}

func (w work) mostAtOnce() int {
	if w.replays {
		return w.traffic.MostAtOnce()
	}
	return w.scenario.MostAtOnce()
}
