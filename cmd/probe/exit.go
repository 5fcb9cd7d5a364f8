package main

import (
	"errors"

	"github.com/jevprobe/probe/harness"
)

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

// exitCodes are in order of precedence.
var exitCodes = []exitError{
	{exitInterrupted, harness.ErrInterrupted},
	{exitRunFailed, harness.ErrNotStarted},
	{exitRunFailed, harness.ErrKeyRefused},
	{exitRunFailed, harness.ErrSpendCap},
	{exitRunFailed, harness.ErrUnfinished},
	{exitRunFailed, harness.ErrUnwritable},
	{exitRunFailed, harness.ErrNoSuccess},
	{exitGateFailed, harness.ErrUnmet},
}

func exitCode(err error) int {
	if err == nil {
		return 0
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	for _, exit := range exitCodes {
		if errors.Is(err, exit.error) {
			return exit.code
		}
	}
	return exitBadInput
}
