package main

import (
	"errors"
	"slices"

	"github.com/jevprobe/probe/harness"
)

// The exit codes.
const (
	exitGateFailed  = 1
	exitBadInput    = 2 // and nothing was sent
	exitRunFailed   = 3
	exitInterrupted = 130
)

// A failure is an error of the command's own that is no fault of its input, such as output that cannot be written.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

func failed(err error) error {
	if err == nil {
		return nil
	}
	return failure{err}
}

var runFailures = []error{
	harness.ErrNotStarted, harness.ErrKeyRefused, harness.ErrSpendCap, harness.ErrUnfinished,
	harness.ErrUnwritable, harness.ErrNoSuccess,
}

// exitCode never gives the code for bad input once something has been sent, whatever the error.
func exitCode(err error, sentAnything bool) int {
	is := func(kind error) bool { return errors.Is(err, kind) }
	switch {
	case err == nil:
		return 0
	case is(harness.ErrInterrupted): // after a hang-up the report cannot be printed either, and this is the cause
		return exitInterrupted
	case errors.As(err, new(failure)), slices.ContainsFunc(runFailures, is):
		return exitRunFailed
	case is(harness.ErrUnmet):
		return exitGateFailed
	case sentAnything:
		return exitRunFailed
	}
	return exitBadInput
}
