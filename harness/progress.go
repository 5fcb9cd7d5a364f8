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

// watch feeds Config.Progress until stop is called. The loop only takes the
// snapshots, so a slow terminal cannot stall it.
func (s *session) watch() (stop func()) {
	if s.config.Progress == nil {
		return func() {}
	}
	snapshots, quit, done := make(chan Progress, 1), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		ticker := time.NewTicker(progressEvery)
		defer ticker.Stop()
		for {
			select {
			case <-quit:
				return
			case p := <-snapshots:
				s.config.Progress(p)
			case <-ticker.C:
				s.loop.Post(func() {
					select {
					case snapshots <- Progress{s.fold.Counts(), s.loop.Now(), s.driver.Done()}:
					default:
					}
				})
			}
		}
	}()
	return func() {
		close(quit)
		<-done
	}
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
