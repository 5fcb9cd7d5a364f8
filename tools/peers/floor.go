//go:build linux

package main

import (
	"runtime"
	"strconv"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/jevprobe/probe/internal/must"
)

// wakeUps is when a thread on the tools' core woke for each instant of l's schedule.
// It sends nothing, so its lateness is the machine's own, which every tool that sleeps has too.
func (b *bench) wakeUps(l load) []visit {
	var core unix.CPUSet
	core.Set(must.Get(strconv.Atoi(b.toolCore)))
	visits := make([]visit, l.requests())
	var sleeper sync.WaitGroup
	sleeper.Go(func() {
		runtime.LockOSThread() // never unlocked, so that the thread ends with its settings
		must.Do(unix.SchedSetaffinity(0, &core))
		must.Do(unix.Prctl(unix.PR_SET_TIMERSLACK, 1, 0, 0, 0))
		start := time.Now()
		for i := range visits {
			for due := l.due(start, i); time.Now().Before(due); {
				_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(time.Until(due)))), nil) // the loop mends an early end
			}
			visits[i].came = time.Now()
		}
	})
	sleeper.Wait()
	return visits
}
