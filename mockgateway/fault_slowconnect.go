package mockgateway

import (
	"time"

	"github.com/jevprobe/probe/internal/luck"
)

// SlowConnect makes a new connection useless for a time. The kernel completes
// a server's handshakes, so over HTTP a client feels it as a slow first reply.
type SlowConnect struct {
	Time Duration `json:"time"`
	Span
}

func (f *SlowConnect) arm(luck.Key) strike {
	return func(x *exchange, _ luck.Key) {
		x.reply.Connect += max(0, time.Duration(f.Time)-x.connectionAge)
	}
}
