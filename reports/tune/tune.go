// Package tune is the result of a search for a client's settings.
package tune

import "github.com/jevprobe/probe/reports/internal/tuning"

// A Tuning is the advice and its evidence. It marshals to summary.json, and its Brief puts it in words and tables.
type Tuning = tuning.Tuning

// A Trial is one set of settings, and how it did over several simulated runs.
type Trial = tuning.Trial
