package main

import "errors"

// The exit codes.
const (
	exitGateFailed  = 1
	exitBadInput    = 2 // and nothing was sent
	exitRunFailed   = 3
	exitInterrupted = 130
)

type exitError struct {
	code int
	error
}

func (e exitError) Unwrap() error { return e.error }

// exitWith gives err an exit code other than that for bad input.
func exitWith(code int, err error) error {
	if err == nil {
		return nil
	}
	return exitError{code, err}
}

func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	return exitBadInput
}
