package loop

import (
	"slices"
	"sync"
	"time"
)

const (
	pulse = 25 * time.Millisecond
	// A process that misses a whole pulse was not running: stopped, frozen or starved of CPU.
	shortestPause = 2 * pulse
	// longestCatchUp bounds how long it takes, after a pause, to read what came during it.
	longestCatchUp = 250 * time.Millisecond
	keptPauses     = 256
)

// A pause is a stretch in which no goroutine of the process ran.
type pause struct{ from, to time.Time }

// within is how much of the pause lies between two instants.
func (p pause) within(from, to time.Time) time.Duration {
	return max(0, min(p.to.Sub(p.from), p.to.Sub(from), to.Sub(p.from), to.Sub(from)))
}

// hides reports whether input that was read at this instant may have come during the pause.
func (p pause) hides(read time.Time) bool {
	return read.Sub(p.to) <= min(p.to.Sub(p.from), longestCatchUp)
}

// A pauseLog finds pauses as gaps between signs of life.
type pauseLog struct {
	mu     sync.Mutex
	alive  time.Time // the last sign of life; zero until the log is kept
	latest []pause   // oldest first
	total  time.Duration
}

// keep gives signs of life until stop is closed.
func (g *pauseLog) keep(stop <-chan struct{}) {
	g.alive = time.Now()
	go func() {
		ticker := time.NewTicker(pulse)
		defer ticker.Stop()
		for {
			select {
			case <-ticker.C:
				g.mu.Lock()
				g.notice(time.Now())
				g.mu.Unlock()
			case <-stop:
				return
			}
		}
	}()
}

// notice takes a sign of life. Whoever asks about pauses gives one first, since it may be the first to run after one.
func (g *pauseLog) notice(now time.Time) {
	if g.alive.IsZero() || now.Before(g.alive) {
		return
	}
	gap := now.Sub(g.alive)
	if gap >= shortestPause {
		if len(g.latest) == keptPauses {
			g.latest = slices.Delete(g.latest, 0, 1)
		}
		g.latest = append(g.latest, pause{g.alive, now})
		g.total += gap
	}
	g.alive = now
}

// sum adds up the pauses between two instants. With hiding set, it takes only those that hide input read at the second.
func (g *pauseLog) sum(from, to time.Time, hiding bool) (sum time.Duration) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.notice(to)
	for _, p := range slices.Backward(g.latest) {
		if p.to.Before(from) {
			break
		}
		if !hiding || p.hides(to) {
			sum += p.within(from, to)
		}
	}
	return sum
}
