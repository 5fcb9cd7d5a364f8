package harness

import (
	"time"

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
