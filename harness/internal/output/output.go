// Package output is what a run gives out while it goes on. The packages below it are the formats.
package output

import (
	"errors"
	"slices"

	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// An Output takes a run's events as they happen. Add runs on the loop, so it must be quick.
// One that also has the method Observe(*scenarios.Trace) gets each finished iteration too.
// It serves one run at a time.
type Output interface {
	// Check refuses a run that the output cannot serve. It sends and writes nothing.
	Check(*record.Run) error
	// Open comes before any traffic. After it, a call of fail from any goroutine stops the run.
	Open(run *record.Run, fail func(error)) error
	record.Sink
	// Close follows an Open that succeeded. The warning, if there is one, tells the reader what was lost.
	Close() (warning string, err error)
}

// A Set is the open outputs of one run.
type Set struct {
	open     []Output
	Warnings []string // complete once it is closed
}

// Open opens the outputs in turn, and returns them as sinks. The Set must be closed, after an error too.
func (s *Set) Open(outputs []Output, run *record.Run, fail func(error)) (sinks record.Sinks, err error) {
	for _, o := range outputs {
		if err := o.Open(run, fail); err != nil {
			return nil, err
		}
		s.open, sinks = append(s.open, o), append(sinks, o)
	}
	return sinks, nil
}

type observer interface{ Observe(*scenarios.Trace) }

// Observes reports whether an output wants the trace of each iteration.
func Observes(o Output) bool {
	_, wants := o.(observer)
	return wants
}

// Observer hands a trace to the outputs that want it. It is nil if none does, so that none need be made.
func (s *Set) Observer() func(*scenarios.Trace) {
	var observers []observer
	for _, o := range s.open {
		if o, ok := o.(observer); ok {
			observers = append(observers, o)
		}
	}
	if observers == nil {
		return nil
	}
	return func(t *scenarios.Trace) {
		for _, o := range observers {
			o.Observe(t)
		}
	}
}

// Close closes the outputs, the last first.
func (s *Set) Close() error {
	var errs []error
	for _, o := range slices.Backward(s.open) {
		warning, err := o.Close()
		if warning != "" {
			s.Warnings = append(s.Warnings, warning)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}
