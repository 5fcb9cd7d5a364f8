package dispatch_test

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
)

func TestInOutageIsWhatTheClientSends(t *testing.T) {
	const length = 10 * time.Second
	rapid.Check(t, func(rt *rapid.T) {
		upTo := func(name string, least, most int) time.Duration {
			return time.Duration(rapid.IntRange(least, most).Draw(rt, name)) * ms
		}
		o := client.Options{
			Attempts: rapid.IntRange(1, 10).Draw(rt, "attempts"), Backoff: new(upTo("backoff", 0, 4000)),
			Timeout: upTo("timeout", 1, 12_000), Hedge: upTo("hedge", 0, 3000),
		}
		var most int
		var settings dispatch.Settings
		for _, takes := range []time.Duration{0, time.Hour} {
			r := newRig(t, o, 0)
			r.script = func(int) (gateway.Reply, time.Duration) { return gateway.Reply{Status: 503}, takes }
			r.askAt(0, r.call(`"a"`, 1))
			r.loop.Run()
			var sent int
			for _, e := range r.sent {
				if e.start < length {
					sent++
				}
			}
			most, settings = max(most, sent), r.settings
		}
		if got := dispatch.InOutage(settings, length); got != most {
			rt.Fatalf("got %d, and the client sent %d", got, most)
		}
	})
}
