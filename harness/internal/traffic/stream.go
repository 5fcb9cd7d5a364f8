package traffic

import (
	"math"
	"time"

	"github.com/jevprobe/probe/internal/luck"
)

// An arrival is an iteration of the traffic, or a copy of one.
type arrival struct {
	due       time.Duration
	iteration *iteration
	copy      uint64 // 0 for the original in the first lap; copies that differ in it share no state
}

// A Stream is the arrivals of one run: the traffic at a scale, lap after lap without end. They depend only on the
// traffic, the scale and the seed. A goroutine reads a minute ahead, so that the loop does not wait for the disk.
type Stream struct {
	traffic *Traffic
	scale   float64
	luck    luck.Key

	minutes chan []arrival
	stop    chan struct{}
	err     error // the goroutine's, until minutes is closed

	current []arrival
	passed  int64 // arrivals before the current ones
	fail    func(error)
}

// Stream starts one, and waits for its first minute. Due calls fail if the traffic can no longer be read.
// The caller must Close it.
func (t *Traffic) Stream(scale float64, seed uint64, fail func(error)) *Stream {
	s := &Stream{
		traffic: t, scale: scale, luck: luck.Key(seed).For("traffic"), fail: fail,
		minutes: make(chan []arrival, 1), stop: make(chan struct{}),
	}
	go func() {
		defer close(s.minutes)
		for lap, more := int64(0), true; more; lap++ {
			more = s.readLap(lap)
		}
	}()
	s.current = <-s.minutes
	return s
}

// Due is when iteration i is due, for i never decreasing.
func (s *Stream) Due(i int64) time.Duration {
	for i-s.passed >= int64(len(s.current)) {
		next, open := <-s.minutes
		if !open {
			s.fail(s.err)
			return math.MaxInt64
		}
		s.passed, s.current = s.passed+int64(len(s.current)), next
	}
	return s.current[i-s.passed].due
}

// Close ends the reading, and waits until the file is closed.
func (s *Stream) Close() {
	close(s.stop)
	for open := true; open; {
		_, open = <-s.minutes
	}
}

func (s *Stream) readLap(lap int64) (more bool) {
	t := s.traffic
	var minute []*iteration
	var number int
	var read int64
	more = true
	s.err = t.each(func(it *iteration) bool {
		if len(minute) == 0 {
			number = int((it.at - t.first) / time.Minute)
		}
		minute, read = append(minute, it), read+1
		if number < 0 || number >= len(t.minutes) || read < t.minutes[number] {
			return true
		}
		arrivals := s.multiply(minute, lap, number)
		minute = nil
		select {
		case s.minutes <- arrivals:
		case <-s.stop:
		}
		select {
		case <-s.stop:
			more = false
		default:
		}
		return more
	})
	if s.err == nil && more && read != t.Iterations {
		s.err = errChanged
	}
	return more && s.err == nil
}
