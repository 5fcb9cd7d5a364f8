package tuning

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/tune"
)

// A Part is one live round's worth of a long load. It keeps the load's own pace, since a spike that was
// squeezed into less time would build no queue and use up no limit.
type Part struct {
	Length time.Duration
	Skip   time.Duration // if the load is traffic
	Stages string        // if it has stages
}

func (p Part) flags(load record.Load) []Flag {
	flags := []Flag{{string(setting.Duration), p.Length.String()}}
	if p.Skip > 0 {
		flags = append(flags, Flag{string(setting.Skip), (load.Skip + p.Skip).String()})
	}
	if p.Stages != "" {
		flags = append(flags, Flag{string(setting.Stages), p.Stages})
	}
	return flags
}

// partAround is the part that has a stretch of the load in its middle, after any warm-up.
func (s *search) partAround(busy stretch) Part {
	load := s.plan.Info.Load
	part := Part{Length: load.Warmup + liveRound}
	from := busy.from - load.Warmup - (liveRound-outageLength)/2
	part.Skip = max(min(from, s.plan.TrafficLength-part.Length), 0).Truncate(time.Second)
	stages, _ := shape.ParseStages(load.Stages) // there may be none
	from = max(min(from, load.Duration-part.Length), 0).Truncate(time.Second)
	var cut []string
	for _, stage := range stages {
		length := min(stage.Length, from+part.Length) - max(from, 0)
		if length > 0 {
			cut = append(cut, fmt.Sprintf("%v:%g", length, stage.Rate))
		}
		from -= stage.Length
	}
	part.Stages = strings.Join(cut, ",")
	return part
}

// partToCheck is the busiest part found in which the advice meets the requirements, and today's settings miss them if
// they do in the whole. Failing that it is the peak, which is not gated if even the advice misses them there:
// they were set for the whole.
func (s *search) partToCheck() (_ Part, gated bool) {
	stretches := slices.SortedStableFunc(slices.Values(s.arrivals.stretches), busier)
	var parts []Part
	for rank := 0; rank < len(stretches); rank += 1 + rank/2 {
		parts = append(parts, s.partAround(stretches[rank]))
	}
	gated = true
	for i, part := range slices.Compact(parts) {
		advice, today := s.rehearse(part, s.Best().Client), s.rehearse(part, s.Today.Client)
		if advice == nil || today == nil {
			break
		}
		blind := today.Met && !s.Today.Met
		if advice.Verdict == stats.Yes && !blind {
			s.BlindCheck = false
			return part, true
		}
		if i == 0 {
			gated, s.BlindCheck = advice.Met, blind
		}
	}
	return parts[0], gated
}

// rehearse is a trial of a part, four times as long as its check. It is nil if it was interrupted.
func (s *search) rehearse(part Part, c dispatch.Settings) *tune.Trial {
	t := s.NewTrial(c)
	t.ByRuns = s.spiky()
	simulate, err := s.plan.OfPart(part)
	for n := 0; n < 4*liveRounds && err == nil; n++ {
		err = simulate(s.ctx, Run{Client: c, Seed: s.seed("part", n), Canned: s.canned, Sink: lean{t}})
	}
	if err != nil {
		return nil
	}
	t.Judge()
	return t
}
