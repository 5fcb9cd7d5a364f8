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
	{exitRunFailed, harness.ErrNotStarted},
	{exitRunFailed, harness.ErrKeyRefused},
	{exitRunFailed, harness.ErrSpendCap},
	{exitRunFailed, harness.ErrUnfinished},
	{exitRunFailed, harness.ErrUnwritable},
	{exitRunFailed, harness.ErrNoSuccess},
	{exitGateFailed, harness.ErrUnmet},
}

// exitCode never gives the code for bad input once something has been sent, whatever the error.
func exitCode(err error, sentAnything bool) int {
	if err == nil {
		return 0
	}
	// After a hang-up the report cannot be printed either, and the interruption is the cause.
	if errors.Is(err, harness.ErrInterrupted) {
		return exitInterrupted
	}
	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	for _, exit := range exitCodes {
		if errors.Is(err, exit.error) {
			return exit.code
		}
	}
	if sentAnything {
		return exitRunFailed
	}
	return exitBadInput
}
