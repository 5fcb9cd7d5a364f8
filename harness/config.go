// Package harness runs a scenario against a target and reports on it. It is
// probe's Go API: all that the command does, a test or benchmark can do here.
package harness

import (
	"slices"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness/internal/output"
	"github.com/jevprobe/probe/harness/internal/output/journal"
	"github.com/jevprobe/probe/harness/internal/output/trace"
	"github.com/jevprobe/probe/harness/internal/remote"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
	"github.com/jevprobe/probe/transport"
)

// Load is when iterations are due: all at once, at a Rate, or Concurrency at a time.
// Zero fields take the scenario's values.
type Load = record.Load

// Poisson is the Load.Arrivals of independent users.
const Poisson = shape.Poisson

// A SettingError is a fault in a Config, and names the setting as the command's flag does, without the dashes.
// Nothing has been sent because of it. Test for it with errors.As.
type SettingError = setting.Error

// Config describes one run. The zero Config is a burst of 50 parity iterations
// at the embedded mock, on seed 0, that writes no file.
type Config struct {
	Scenario scenarios.Options
	Load     Load
	Client   client.Options
	Target   transport.Options
	Mock     mockgateway.Options

	Simulate bool   // on the virtual clock, with the mock called directly
	Seed     uint64 // fixes every random draw

	Require []string // gates such as "calls.p95<800ms", in place of the scenario's
	// MaxError is the share of errors allowed among the answers that are acted on. It asks for thresholds.
	MaxError float64

	MaxCost float64  // in US dollars; 0 for $1 if the target may bill, else no cap
	Price   *float64 // US dollars for a million input tokens, where a reply states no cost; nil for Jev's
	Yes     bool     // allows heavy load on a named target

	// Shard is this process's share of the iterations. Load and MaxCost are those of the whole run.
	Shard record.Shard

	// Out is the folder for record.jsonl, summary.json and report.html. It must
	// not hold an earlier run. If it is empty, nothing is written.
	Out string
	// ShowStates puts the text of wrong, fixed and broken cases in the pages. No other file of Out ever has a state.
	ShowStates bool
	// Outputs are the journal, the trace and any that are plugged in.
	Outputs Outputs
	// Progress, if set, is called about ten times a second, on a goroutine of its own.
	Progress func(Progress)
	// OnLongWait, if set, is told once why a run in real time is waiting long, on a goroutine of its own.
	OnLongWait func(why string)
	// Sink, if set, gets every event too. It runs on the loop, so it must be quick.
	Sink record.Sink

	// standIn takes the mock's place in a simulation, for tests that the mock cannot vouch for.
	standIn func(*loop.Loop) gateway.Gateway
}

// Targets lists the names that a Config's target may have in place of a URL.
func Targets() []string { return remote.Targets() }

// KeyVariable names the environment variable that holds the target's key, or is "" if it gets none.
func KeyVariable(target transport.Options) (string, error) { return remote.KeyVariable(target) }

// Outputs are what one run gives out beside its record and reports. Each is off when empty.
type Outputs struct {
	Journal string   // a file to which each decision is appended, in huncho's format
	Trace   string   // a new file with a line for each iteration, in jevchain's format
	Plugins []Output // such as otlp.Output and prometheus.Output, from the packages below this one
}

// An Output takes a run's events as they happen.
type Output = output.Output

// list gives them, with the record if there is a folder for one.
// Those that leave nothing behind when a later one fails come first.
func (o Outputs) list(dir string) []Output {
	list := slices.Clone(o.Plugins)
	taken := results.Paths(dir)
	if o.Journal != "" {
		list = append(list, journal.Output(o.Journal, taken))
		taken = append(taken, o.Journal)
	}
	if o.Trace != "" {
		list = append(list, trace.Output(o.Trace, taken))
	}
	if dir != "" {
		list = append(list, &results.Record{Dir: dir})
	}
	return list
}

func (c *Config) outputs() []Output { return c.Outputs.list(c.Out) }
