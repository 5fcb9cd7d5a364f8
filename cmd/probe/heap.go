package main

import "os"

// ballast counts as live heap, so that the collector runs after this much
// garbage at the least. It is never touched, and so is never resident.
var ballast []byte //nolint:unused // its use is to be reachable

// calmCollector spares a run with a small heap some twenty collections a second.
func calmCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 16<<20)
	}
}
