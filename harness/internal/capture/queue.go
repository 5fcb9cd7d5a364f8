package capture

import (
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
)

// An exchange is one attempt as the proxy saw it.
type exchange struct {
	// The proxy sets these before it begins.
	request *http.Request
	wire    *wire.Wire
	body    []byte // as it came, or its first part if it is over mostRead

	// And these before it ends.
	status   int
	header   http.Header
	reply    []byte // like body
	fault    gateway.Fault
	message  string        // of the fault
	unsent   bool          // the target never had it
	connect  time.Duration // zero on a warm connection
	finished bool

	// The tracker has these.
	start time.Duration
	call  *call
}

// A sighting is the beginning or the end of an exchange.
type sighting struct {
	*exchange
	at    time.Duration
	ended bool
}

const (
	mostRead = 4 << 20 // of a body; the service takes far less
	// mostQueued bounds the bytes that wait for the tracker. Each exchange counts as its bodies and perExchange.
	mostQueued  = 64 << 20
	perExchange = 2 << 10
)

// A queue takes sightings to the tracker in order of time. It never makes the proxy wait: when it is full, it
// leaves out exchanges whole.
type queue struct {
	zero   time.Time
	missed atomic.Int64

	mu      sync.Mutex
	waiting []sighting
	bytes   int

	taken []sighting // the tracker's
}

func newQueue() *queue { return &queue{zero: time.Now()} }

func (q *queue) begin(x *exchange) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.bytes > mostQueued {
		q.missed.Add(1)
		x.finished = true
		return
	}
	q.bytes += perExchange + len(x.body)
	q.waiting = append(q.waiting, sighting{x, time.Since(q.zero), false})
}

// end hands x over. The proxy must not change it afterwards.
func (q *queue) end(x *exchange) {
	x.finished = true
	q.mu.Lock()
	defer q.mu.Unlock()
	q.bytes += len(x.reply)
	q.waiting = append(q.waiting, sighting{x, time.Since(q.zero), true})
}

// drain gives see all that has happened up to the instant that it returns.
func (q *queue) drain(see func(sighting)) time.Duration {
	q.mu.Lock()
	now := time.Since(q.zero)
	q.taken, q.waiting, q.bytes = q.waiting, q.taken[:0], 0
	q.mu.Unlock()
	for _, s := range q.taken {
		see(s)
	}
	clear(q.taken)
	return now
}
