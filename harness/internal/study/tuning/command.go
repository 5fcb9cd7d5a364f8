package tuning

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/shape"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
)

// A Flag is a setting as it was typed. A switch has its value in its Name, after "=".
type Flag = struct{ Name, Value string }

// A comparison of two variants makes up to five runs for each round, so these keep it under nine minutes.
const (
	liveRounds = 5
	liveRound  = 20 * time.Second // at most, after any warm-up
)

// command is the comparison of today's settings with the advice, in real time. It judges as the tuning did.
func (s *search) command() string {
	p, advice := s.plan, s.Best().Client
	flags := slices.Clone(p.Flags)
	if s.arrivals.last > p.Info.Load.Warmup+liveRound {
		for _, short := range append(s.busyPart(), shortened(p.Info.Load)...) {
			flags = append(slices.DeleteFunc(flags, func(f Flag) bool { return f.Name == short.Name }), short)
		}
	}
	flags = append(flags, Flag{string(setting.Rounds), fmt.Sprint(liveRounds)}, Flag{string(setting.By), s.Reason()})
	if p.Target == "" {
		flags = append(flags, p.MockFlags...)
	}
	today, advised := dispatch.Typed(p.Info.Client), dispatch.Typed(advice)
	preset := dispatch.Typed(dispatch.Preset(advice.Retry))
	var varied []Flag
	for _, d := range dispatch.Declarations {
		from, to := cmp.Or(today[d.Name], "24h"), cmp.Or(advised[d.Name], "24h") // a day is no cap on a back-off
		switch {
		case from != to:
			varied = append(varied, Flag{string(setting.Vary), string(d.Name) + "=" + from + "," + to})
		case d.Name == setting.BatchWindow && p.Info.Client == advice: // without any, compare would try its own
			varied = append(varied, Flag{string(setting.Vary), string(d.Name) + "=" + to})
		case advised[d.Name] != preset[d.Name] || d.Name == setting.Retry || d.Name == setting.BatchWindow:
			flags = append(flags, Flag{string(d.Name), to})
		}
	}
	words := []string{strings.TrimSpace("probe compare " + p.Target)}
	for _, f := range slices.Concat(flags, varied) {
		words = append(words, fmt.Sprint(setting.Name(f.Name)))
		if !strings.Contains(f.Name, "=") {
			words = append(words, measured.Quote(f.Value))
		}
	}
	if len(varied) > 1 {
		words = append(words, fmt.Sprint(setting.Together))
	}
	return strings.Join(words, " ")
}

// busyPart chooses where in the traffic a live round starts: at a busy time, but one in which the advice still meets
// the requirements. They were set for the whole, whose peak may rightly miss them. Failing that, it is the peak.
func (s *search) busyPart() []Flag {
	if s.plan.TrafficLength == 0 {
		return nil
	}
	load, stretches := s.plan.Info.Load, slices.SortedStableFunc(slices.Values(s.arrivals.stretches), busier)
	round, lead := load.Warmup+liveRound, load.Warmup+(liveRound-outageLength)/2
	start := func(rank int) time.Duration {
		return max(min(stretches[rank].from-lead, s.plan.TrafficLength-round), 0).Truncate(time.Second)
	}
	chosen := 0
	for rank := 0; rank < len(stretches); rank += 1 + rank/2 {
		t := s.NewTrial(s.Best().Client)
		simulate, err := s.plan.Part(start(rank), round)
		for n := 0; n < 4*liveRounds && err == nil; n++ {
			err = simulate(s.ctx, Run{Client: t.Client, Seed: s.seed("part", n), Canned: s.canned, Sink: lean{t}})
		}
		if err != nil { // it was interrupted
			break
		}
		t.Judge()
		if t.Verdict == stats.Yes {
			chosen = rank
			break
		}
	}
	if start(chosen) == 0 {
		return nil
	}
	return []Flag{{string(setting.Skip), (load.Skip + start(chosen)).String()}}
}

// shortened cuts a load to one live round. Stages shrink in proportion, so that each keeps its share of the iterations.
func shortened(load record.Load) []Flag {
	round := load.Warmup + liveRound
	flags := []Flag{{string(setting.Duration), round.String()}}
	stages, err := shape.ParseStages(load.Stages)
	if err != nil { // there are none
		return flags
	}
	var parts []string
	for _, stage := range stages {
		length := time.Duration(float64(stage.Length) * float64(round) / float64(load.Duration))
		parts = append(parts, fmt.Sprintf("%v:%g", max(length.Round(ms), ms), stage.Rate))
	}
	return append(flags, Flag{string(setting.Stages), strings.Join(parts, ",")})
}
