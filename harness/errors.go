package harness

import (
	"github.com/jevprobe/probe/harness/internal/outcome"
	"github.com/jevprobe/probe/harness/internal/results"
)

// What can go wrong with a valid Config. Test for them with errors.Is.
var (
	ErrNotStarted  = outcome.ErrNotStarted
	ErrInterrupted = outcome.ErrInterrupted
	ErrKeyRefused  = outcome.ErrKeyRefused
	ErrSpendCap    = outcome.ErrSpendCap
	ErrUnfinished  = outcome.ErrUnfinished // its record has no end, as when it was killed
	ErrUnwritable  = results.ErrUnwritable
	ErrNoSuccess   = outcome.ErrNoSuccess
	ErrUnmet       = outcome.ErrUnmet
)
