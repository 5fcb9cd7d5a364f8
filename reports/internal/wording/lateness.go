package wording

import (
	"fmt"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/internal/fold"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func warnOfGenerator(s *summary.Summary, e fold.Evidence, list *present.Sentences) {
	n := s.Attempts.ByStatus[string(gateway.Exhausted)]
	if n > 0 {
		list.Add("This machine ran out of file descriptors or ports for %s. "+
			"That is the generator's limit, not the target's: raise it (ulimit -n), or lower the load with %s or %s.",
			present.Counted(n, "attempt"), setting.Concurrency, setting.MaxInFlight)
	}
	if e.Late != nil {
		list.Add("The generator ran late, which inflates these latencies: by %s at the %s, where a call took %s. %s",
			millis(e.Late.By), e.Late.Rank, millis(e.Late.Latency), latenessAdvice(s, e))
	}
}

func latenessAdvice(s *summary.Summary, e fold.Evidence) string {
	asked, held := s.Rate.Asked, s.Rate.Achieved
	switch {
	case e.Paused >= e.Late.By/2:
		return fmt.Sprintf("probe itself was paused for %s: stopped, or starved of CPU. Run it again undisturbed.",
			millis(e.Paused))
	case held < 0.95*asked && s.Stop != record.CutShort:
		return fmt.Sprintf("It held %s of the %s asked. Lower the rate, or split it with %s.",
			perSecond(held), perSecond(asked), setting.Shard)
	case e.ReadLate:
		return "Replies waited while probe was busy, with other replies or the scenario's own steps. " +
			"Lower the load, or make the steps cheaper."
	case s.Run.Load.AtOnce():
		return fmt.Sprintf("It takes that long to send so many at once; %s or %s spreads them.",
			setting.Rate, setting.Concurrency)
	case held.Known():
		return fmt.Sprintf("It held %s on average, but with stalls. Lower the rate, or free some CPU.", perSecond(held))
	}
	return "Lower the load, or free some CPU."
}
