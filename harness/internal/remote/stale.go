package remote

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
	return c.pool.now()-c.sentAt <= c.echoTime() && c.pool.idling.tooLong(c.sentAt-c.idleSince)
}

// echoTime is how soon after a request it shows that a close crossed it, or that a firewall forgot the connection.
func (l *link) echoTime() time.Duration { return 2*l.roundTrip + 20*time.Millisecond }

// idling learns how long the target lets a connection idle. It must unlearn
// too, or one stray close would excuse every request that is dropped after it.
type idling struct {
	limit atomic.Int64 // the shortest idling that ended in a close; 0 for none
}

const (
	// safeIdle is below the keep-alive time of common servers.
	safeIdle = time.Second
	// A target that closes sooner than this keeps no connection at all, or did so by accident.
	leastKeepAlive = 40 * time.Millisecond
)

// sawClose notes that the target closed a connection that had been idle so long.
func (i *idling) sawClose(idle time.Duration) {
	limit := time.Duration(i.limit.Load())
	if limit == 0 || idle < limit {
		i.limit.Store(int64(max(idle, 1)))
	}
}

// sawReuse notes that the target answered on a connection that had been idle so long.
func (i *idling) sawReuse(idle time.Duration) {
	limit := time.Duration(i.limit.Load())
	if limit > 0 && (idle >= limit || limit < leastKeepAlive) {
		i.limit.Store(0)
	}
}

func (i *idling) tooLong(idle time.Duration) bool {
	limit := time.Duration(i.limit.Load())
	return idle >= safeIdle || limit > 0 && (limit < leastKeepAlive || idle >= limit/2)
}
