package harness

import (
	"fmt"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/reports"
)

const progressEvery = 100 * time.Millisecond

// Progress is how far a run has come.
type Progress struct {
	reports.Counts
	Elapsed time.Duration // on the run's clock; negative while it waits to start
	Done    float64       // the share of the load that has ended, from 0 to 1
}

// watch feeds tell, if it is set, until stop is called. It asks for each snapshot, which may be given later and
// from another goroutine. Giving one never waits, so a slow terminal cannot stall a run or a capture.
func watch(tell func(Progress), ask func(give func(Progress))) (stop func()) {
	if tell == nil {
		return func() {}
	}
	snapshots, quit := make(chan Progress, 1), make(chan struct{})
	give := func(p Progress) {
		select {
		case snapshots <- p:
		default:
		}
	}
	go func() {
		ticks := time.Tick(progressEvery)
		for {
			select {
			case <-quit:
				return
			case p := <-snapshots:
				tell(p)
			case <-ticks:
				ask(give)
			}
		}
	}()
	return func() { quit <- struct{}{} }
}

// longWait is when a user starts to wonder whether the program has hung.
const longWait = 10 * time.Second

// explainLongWait looks every second for something to tell Config.OnLongWait.
func (s *session) explainLongWait(c *dispatch.Client) {
	tell := s.config.OnLongWait
	if tell == nil || s.run.Simulated {
		return
	}
	reply, backoff := c.Waits()
	switch {
	case s.run.Load.Arrivals == shape.Survey: // it goes on without the reply
	case reply > longWait:
		go tell(fmt.Sprintf("an attempt has had no reply for %v. Each may take %v; %s shortens that",
			longWait, s.settings.Timeout, setting.Timeout))
	case backoff > longWait:
		go tell(fmt.Sprintf("a request waits %v before its next attempt, as %s %s does; %s limits an iteration",
			backoff.Round(time.Second), setting.Retry, s.settings.Retry, setting.Deadline))
	default:
		s.loop.After(time.Second, func() { s.explainLongWait(c) })
	}
}
