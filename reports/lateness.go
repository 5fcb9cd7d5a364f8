package reports

import (
	"fmt"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/jev"
)

// lateAt finds a figure of latency that the generator's lateness distorts.
func (s *Summary) lateAt() (name string, late, latency figure.Figure) {
	own, calls := s.Generator.Late, s.Calls.Latency
	if calls.Count == 0 { // lateness may be why none succeeded
		calls = s.Calls.FailedLatency
	}
	if calls.Count == 0 {
		return "", 0, 0
	}
	slowest := calls.Max
	if failed := s.Calls.FailedLatency; failed.Count > 0 {
		slowest = max(slowest, failed.Max)
	}
	for _, at := range []struct {
		name          string
		late, latency figure.Figure
		least, share  figure.Figure // lateness distorts from so many milliseconds, and this share of the latency
	}{
		{"median", own.P50, calls.P50, 1, 0.05},
		{"p99", own.P99, calls.P99, 1, 0.05},
		{"worst", own.Max, slowest, 250, 0.5}, // a pause may meet few calls
	} {
		if at.late >= at.least && at.late >= at.share*at.latency {
			return at.name, at.late, at.latency
		}
	}
	return "", 0, 0
}

func (s *Summary) ranLate() bool {
	name, _, _ := s.lateAt()
	return name != ""
}

func (f *Fold) warnOfGenerator(s *Summary, list *present.Sentences) {
	if n := s.Attempts.ByStatus[string(jev.Exhausted)]; n > 0 {
		list.Add("This machine ran out of file descriptors or ports for %s. That is the generator's limit, not the target's: "+
			"raise it (ulimit -n), or lower the load with %s or %s.", present.Counted(n, "attempt"), setting.Concurrency, setting.MaxInFlight)
	}
	if name, late, latency := s.lateAt(); name != "" {
		list.Add("The generator ran late, which inflates these latencies: by %s at the %s, where a call took %s. %s",
			present.Milliseconds.Format(late), name, present.Milliseconds.Format(latency), f.latenessAdvice(s, late))
	}
}

func (f *Fold) latenessAdvice(s *Summary, late figure.Figure) string {
	var paused figure.Figure
	if f.end != nil {
		paused = figure.Figure(stats.Millis(f.end.Paused))
	}
	asked, held := s.Rate.Asked, s.Rate.Achieved
	switch {
	case paused >= late/2:
		return fmt.Sprintf("probe itself was paused for %s: stopped, or starved of CPU. Run it again undisturbed.",
			present.Milliseconds.Format(paused))
	case held < 0.95*asked && s.Stop != CutShort:
		return fmt.Sprintf("It held %s of the %s asked. Lower the rate, or split it with %s.",
			present.PerSecond.Format(held), present.PerSecond.Format(asked), setting.Shard)
	case f.calls.unread > f.calls.allLate/2:
		return "Replies waited while probe was busy, with other replies or the scenario's own steps. " +
			"Lower the load, or make the steps cheaper."
	case s.Run.Load.AtOnce():
		return fmt.Sprintf("It takes that long to send so many at once; %s or %s spreads them.", setting.Rate, setting.Concurrency)
	case held.Known():
		return fmt.Sprintf("It held %s on average, but with stalls. Lower the rate, or free some CPU.", present.PerSecond.Format(held))
	}
	return "Lower the load, or free some CPU."
}
