package harness

import (
	"slices"

	"github.com/jevprobe/probe/harness/internal/output"
	"github.com/jevprobe/probe/harness/internal/output/journal"
	"github.com/jevprobe/probe/harness/internal/output/trace"
	"github.com/jevprobe/probe/harness/internal/results"
)

// Outputs are what one run gives out beside its record and reports. Each is off when empty.
type Outputs struct {
	Journal string   // a file to which each decision is appended, in huncho's format
	Trace   string   // a new file with a line for each iteration, in jevchain's format
	Plugins []Output // such as otlp.Output and prometheus.Output, from the packages below this one
}

// An Output takes a run's events as they happen.
type Output = output.Output

// outputs lists those that the run has. Those that leave nothing behind when a later one fails come first.
func (c *Config) outputs() []Output {
	list := slices.Clone(c.Outputs.Plugins)
	taken := results.Paths(c.Out)
	if c.Outputs.Journal != "" {
		list = append(list, journal.Output(c.Outputs.Journal, taken))
		taken = append(taken, c.Outputs.Journal)
	}
	if c.Outputs.Trace != "" {
		list = append(list, trace.Output(c.Outputs.Trace, taken))
	}
	if c.Out != "" {
		list = append(list, &results.Record{Dir: c.Out})
	}
	return list
}

// hasOutputs reports whether the run gives out more than its folder.
func (c *Config) hasOutputs() bool {
	return c.Outputs.Journal != "" || c.Outputs.Trace != "" || len(c.Outputs.Plugins) > 0
}

func (p *Plan) checkOutputs() error {
	for _, o := range p.config.outputs() {
		if err := o.Check(&p.run); err != nil {
			return err
		}
	}
	return nil
}
