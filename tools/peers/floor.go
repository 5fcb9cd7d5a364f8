//go:build linux

package main

import (
	"errors"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"github.com/jevprobe/probe/internal/must"
)

// wakeUps is when a thread on the tools' core woke for each instant of l's schedule.
// It sends nothing, so its lateness is the machine's own, which every tool that sleeps has too.
func (b *bench) wakeUps(l load) []visit {
	core := must.Get(strconv.Atoi(b.toolCore))
	visits := make([]visit, l.requests())
	var sleeper errgroup.Group
	sleeper.Go(func() error {
		runtime.LockOSThread() // never unlocked, so that the thread ends with its settings
		var cores unix.CPUSet
		cores.Set(core)
		err := errors.Join(unix.SchedSetaffinity(0, &cores), unix.Prctl(unix.PR_SET_TIMERSLACK, 1, 0, 0, 0))
		start := time.Now()
		for i := range visits {
			for due := l.due(start, i); time.Now().Before(due); {
				_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(time.Until(due)))), nil) // the loop mends an early end
			}
			visits[i].came = time.Now()
		}
		return err
	})
	must.Do(sleeper.Wait())
	return visits
}
