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
					case snapshots <- s.progress():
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

func (s *session) progress() Progress {
	d := s.driver
	p := Progress{Counts: s.fold.Counts(), Elapsed: s.loop.Now()}
	if started := float64(share(d.next, d.shard)); started > 0 {
		begun := max(started/float64(share(min(d.count, 1<<62), d.shard)), float64(p.Elapsed)/float64(d.until))
		p.Done = min(begun, 1) * (1 - float64(d.unfinished)/started)
	}
	return p
}
