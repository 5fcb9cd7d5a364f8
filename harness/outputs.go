package harness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jevprobe/probe/harness/internal/output/journal"
	"github.com/jevprobe/probe/harness/internal/output/trace"
	"github.com/jevprobe/probe/harness/internal/recordfile"
	"github.com/jevprobe/probe/harness/internal/results"
	"github.com/jevprobe/probe/harness/otlp"
	"github.com/jevprobe/probe/harness/prometheus"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// Outputs are what one run gives out beside its record and reports. Each is off when empty.
type Outputs struct {
	Journal string // a file to which each decision is appended, in huncho's format
	Trace   string // a new file with a line for each iteration, in jevchain's format
	OTLP    string // the URL of an OpenTelemetry collector
	Metrics string // HOST:PORT at which to serve Prometheus metrics; a port alone is on loopback
	// OnMetrics, if set, is told the metrics' URL before any traffic.
	OnMetrics func(url string)
}

func (p *Plan) checkOutputs() error {
	o := &p.config.Outputs
	if o.Journal != "" {
		if !slices.ContainsFunc(p.run.Scenario.Nodes, func(n record.NodeInfo) bool { return n.Kind == trace.DecisionKind }) {
			return fmt.Errorf("--journal does not apply: the scenario %q has no decision, as support has; --trace suits any scenario", p.run.Scenario.Name)
		}
		if _, err := journal.CheckAppend(o.Journal); err != nil {
			return fmt.Errorf("--journal %w", err)
		}
	}
	if _, err := otlp.ParseURL(o.OTLP); o.OTLP != "" && err != nil {
		return fmt.Errorf("--otlp: %w", err)
	}
	if _, err := prometheus.ParseAddress(o.Metrics); o.Metrics != "" && err != nil {
		return fmt.Errorf("--metrics: %w", err)
	}
	return o.checkFiles(p.config.Out)
}

// outputs are a session's open Outputs.
type outputs struct {
	observers []func(*scenarios.Trace)
	closers   []func() error
	warnings  []string // of what was lost; complete once they are closed
}

// open adds the outputs to the session's sinks. They must be closed, after an error too.
func (o *outputs) open(s *session) error {
	// Those that leave nothing behind when a later one fails come first.
	for _, open := range []func(*session) error{o.openMetrics, o.openOTLP, o.openJournal, o.openTrace} {
		if err := open(s); err != nil {
			return err
		}
	}
	return nil
}

func (o *outputs) close() error {
	var errs []error
	for _, closer := range slices.Backward(o.closers) {
		errs = append(errs, closer())
	}
	return errors.Join(errs...)
}

// observer is nil if nothing wants traces, so that the runner makes none.
func (o *outputs) observer() func(*scenarios.Trace) {
	if o.observers == nil {
		return nil
	}
	return func(t *scenarios.Trace) {
		for _, observe := range o.observers {
			observe(t)
		}
	}
}

func (o *outputs) openMetrics(s *session) error {
	c := &s.config.Outputs
	if c.Metrics == "" {
		return nil
	}
	address, _ := prometheus.ParseAddress(c.Metrics) // the plan has checked it
	server, err := prometheus.Listen(address)
	if err != nil {
		return fmt.Errorf("--metrics: %w", err)
	}
	s.sinks = append(s.sinks, server)
	o.closers = append(o.closers, func() error { server.Close(); return nil })
	if c.OnMetrics != nil {
		c.OnMetrics(server.URL)
	}
	return nil
}

func (o *outputs) openOTLP(s *session) error {
	if s.config.Outputs.OTLP == "" {
		return nil
	}
	collector, _ := otlp.ParseURL(s.config.Outputs.OTLP) // the plan has checked it
	exporter, err := otlp.New(collector, &s.run)
	if err != nil {
		return fmt.Errorf("--otlp: %w", err)
	}
	s.sinks, o.observers = append(s.sinks, exporter), append(o.observers, exporter.Observe)
	o.closers = append(o.closers, func() error {
		if err := exporter.Close(); err != nil {
			o.warnings = append(o.warnings, fmt.Sprintf("--otlp: %v.", err))
		}
		return nil
	})
	return nil
}

func (o *outputs) openJournal(s *session) error {
	path := s.config.Outputs.Journal
	if path == "" {
		return nil
	}
	unended, err := journal.CheckAppend(path)
	if err != nil {
		return fmt.Errorf("--journal %w", err)
	}
	out, err := o.openFile(s, "--journal", path)
	if err != nil {
		return err
	}
	if unended {
		fmt.Fprintln(out)
	}
	w := journal.NewWriter(out)
	s.sinks, o.observers = append(s.sinks, w), append(o.observers, func(t *scenarios.Trace) { out.Fail(w.Observe(t)) })
	o.closers = append(o.closers, func() error {
		missing, err := w.Finish()
		if out.Fail(err); missing > 0 {
			o.warnings = append(o.warnings, fmt.Sprintf("--journal lacks the decisions of unfinished iterations: at least %d.", missing))
		}
		return nil
	})
	return nil
}

func (o *outputs) openTrace(s *session) error {
	c := &s.config.Outputs
	if c.Trace == "" {
		return nil
	}
	// A plan may be run twice.
	if err := c.checkFiles(s.config.Out); err != nil {
		return err
	}
	out, err := o.openFile(s, "--trace", c.Trace)
	if err != nil {
		return err
	}
	w := trace.NewWriter(out)
	s.sinks, o.observers = append(s.sinks, w), append(o.observers, func(t *scenarios.Trace) { out.Fail(w.Observe(t)) })
	o.closers = append(o.closers, func() error {
		if n := s.fold.Counts(); n.Started-n.Ended+n.Dropped > 0 {
			o.warnings = append(o.warnings, fmt.Sprintf("--trace lacks the iterations that were unfinished or dropped: %d.", n.Started-n.Ended+n.Dropped))
		}
		return nil
	})
	return nil
}

// openRecord adds the record's writer to the session's sinks.
func (s *session) openRecord() (closeRecord func() error, err error) {
	dir := s.config.Out
	if dir == "" {
		return func() error { return nil }, nil
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, results.Unwritable(err)
	}
	file, err := os.OpenFile(filepath.Join(dir, recordfile.FileName), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, results.Unwritable(err)
	}
	w := recordfile.NewWriter(file, func(err error) {
		s.loop.Post(func() { s.stop(record.Unwritable, err.Error()) })
	})
	s.sinks = append(s.sinks, w)
	return func() error { return results.Unwritable(errors.Join(w.Close(), file.Close())) }, nil
}
