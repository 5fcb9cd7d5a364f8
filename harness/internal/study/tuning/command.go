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
	flags, gated := slices.Clone(p.Flags), true
	if s.arrivals.last > p.Info.Load.Warmup+liveRound {
		var part Part
		part, gated = s.partToCheck()
		for _, short := range part.flags(p.Info.Load) {
			flags = append(without(flags, setting.Name(short.Name)), short)
		}
	}
	if !gated {
		flags = without(flags, setting.Require)
	}
	flags = append(flags,
		Flag{string(setting.Rounds), fmt.Sprint(liveRounds)}, Flag{string(setting.By), s.Reason(gated)})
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

func without(flags []Flag, name setting.Name) []Flag {
	return slices.DeleteFunc(flags, func(f Flag) bool { return f.Name == string(name) })
}
