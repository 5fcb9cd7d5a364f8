package main

import (
	"os"
	"runtime/debug"
)

// ballast counts as live heap, so that the collector runs after this much
// garbage at the least. It is never touched, and so is never resident.
var ballast []byte

// addBallast spares a run with a small heap some twenty collections a second.
func addBallast() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		ballast = make([]byte, 16<<20)
	}
}

// collectLess trades some tens of megabytes for a search's speed, unless the user has set the collector.
// The percentage multiplies the ballast too.
func collectLess(percent int) {
	if ballast != nil {
		debug.SetGCPercent(percent)
	}
}
