package harness

import (
	"errors"

	"github.com/jevprobe/probe/harness/internal/results"
)

// What can go wrong with a valid Config. Test for them with errors.Is.
var (
	ErrNotStarted  = errors.New("the run could not start")
	ErrInterrupted = errors.New("interrupted")
	ErrKeyRefused  = errors.New("the key was refused")
	ErrSpendCap    = errors.New("the spend cap was reached")
	ErrUnfinished  = errors.New("the run did not finish") // its record has no end, as when it was killed
	ErrUnwritable  = results.ErrUnwritable
	ErrNoSuccess   = errors.New("no call succeeded")
	ErrUnmet       = errors.New("a requirement was not met")
)
