//go:build unix

package harness

import (
	"math"
	"syscall"
)

// descriptorLimit is how many files the process may have open. Go has raised it as far as it can.
func descriptorLimit() int64 {
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		return math.MaxInt32
	}
	return int64(min(limit.Cur, math.MaxInt32))
}
