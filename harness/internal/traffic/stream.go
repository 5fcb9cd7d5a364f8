package traffic

import (
	"errors"
	"math"
	"sync/atomic"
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
	closed  atomic.Bool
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
		minutes: make(chan []arrival, 1),
	}
	go func() {
		defer close(s.minutes)
		for lap := int64(0); s.err == nil && !s.closed.Load(); lap++ {
			s.err = s.readLap(lap)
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
	s.closed.Store(true)
	for open := true; open; {
		_, open = <-s.minutes
	}
}

func (s *Stream) readLap(lap int64) error {
	t := s.traffic
	var minute []*iteration
	var number int
	var read int64
	err := t.each(func(it *iteration) bool {
		if len(minute) == 0 {
			number = int((it.at - t.first) / time.Minute)
		}
		minute, read = append(minute, it), read+1
		if number >= 0 && number < len(t.minutes) && read >= t.minutes[number] {
			s.minutes <- s.multiply(minute, lap, number)
			minute = nil
		}
		return !s.closed.Load()
	})
	if err == nil && read != t.Iterations {
		return errors.New("the traffic has changed since the run began")
	}
	return err
}
