package loop

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

// An alarm is a timerfd read through Go's poller. An idle Go process rounds
// its own timers up to the millisecond, which is as long as a batch window.
type alarm struct {
	fd   int
	file *os.File
}

func newAlarm(ring func()) (*alarm, error) {
	fd, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return nil, err
	}
	a := &alarm{fd: fd, file: os.NewFile(uintptr(fd), "timerfd")}
	go func() {
		var expirations [8]byte
		for {
			if _, err := a.file.Read(expirations[:]); err != nil {
				return
			}
			ring()
		}
	}()
	return a, nil
}

func (a *alarm) set(d time.Duration) {
	// This fails only for a closed descriptor or a negative time.
	_ = unix.TimerfdSettime(a.fd, 0, &unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}, nil)
}

func (a *alarm) close() { _ = a.file.Close() }
