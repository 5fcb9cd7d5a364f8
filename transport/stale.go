package transport

import (
	"errors"
	"io"
	"sync/atomic"
	"time"
)

// wasStale judges a warm connection that ended with no byte of a response.
// Either the target had closed it before the request came, or it took the request
// and dropped it. The second is a failure of the target, so the first needs evidence.
func (c *connection) wasStale(err error) bool {
	if c.socket.refused.Load() || errors.Is(err, io.EOF) && c.socket.unacknowledged() {
		c.pool.idling.sawClose(c.sentAt - c.idleSince)
		return true
	}
	// A close that crossed the request, or a firewall that forgot the connection, shows within a round trip.
	const slack = 20 * time.Millisecond
	return c.pool.now()-c.sentAt <= 2*c.roundTrip+slack && c.pool.idling.tooLong(c.sentAt-c.idleSince)
}

// idling learns how long the target lets a connection idle.
type idling struct {
	shortfall atomic.Int64 // how much less than safeIdle
}

// safeIdle is below the keep-alive time of common servers.
const safeIdle = time.Second

// sawClose notes that the target closed a connection that had been idle so long.
func (i *idling) sawClose(idle time.Duration) {
	if shortfall := safeIdle - (idle / 2).Truncate(20*time.Millisecond); int64(shortfall) > i.shortfall.Load() {
		i.shortfall.Store(int64(shortfall))
	}
}

func (i *idling) tooLong(idle time.Duration) bool {
	return idle >= safeIdle-time.Duration(i.shortfall.Load())
}
