package main

import (
	"os"
	"runtime/debug"
)

// ballast counts as live heap, so that the collector runs after this much
// garbage at the least. It is never touched, and so is never resident.
var ballast []byte

// calmCollector spares a run with a small heap some twenty collections a second.
func calmCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 16<<20)
	}
}

// spareCollector trades some tens of megabytes for a search's speed, unless the user has set the collector.
func spareCollector() {
	if ballast != nil {
		debug.SetGCPercent(400)
	}
}
