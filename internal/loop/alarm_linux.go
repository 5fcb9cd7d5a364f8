package loop

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// An alarm is a timerfd that Go's poller watches. An idle Go process rounds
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
	rings, err := a.file.SyscallConn()
	if err != nil {
		a.close()
		return nil, err
	}
	// Setting the timer clears it, so each expiry wakes the poller without a read. It ends with the file.
	go func() { _ = rings.Read(func(uintptr) bool { ring(); return false }) }()
	return a, nil
}

func (a *alarm) set(d time.Duration) {
	// The call is raw, or it would wake the runtime's monitor thread.
	// It fails only for a closed descriptor or a negative time.
	spec := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(d))}
	_, _, _ = unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, uintptr(a.fd), 0, uintptr(unsafe.Pointer(&spec)), 0, 0, 0)
}

func (a *alarm) close() { _ = a.file.Close() }
