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
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/tune"
)

// A Flag is a setting as it was typed. A switch has its value in its Name, after "=".
type Flag = struct{ Name, Value string }

// A comparison of two variants makes up to five runs for each round, so these keep it under nine minutes.
const (
	liveRounds = 5
	liveRound  = 20 * time.Second // at most, after any warm-up
)

// command is the comparison of today's settings with the advice, in real time. It judges as the tuning did.
// The load's last iteration is due at length.
func (p *Plan) command(t *tune.Tuning, length time.Duration) string {
	advice := t.Best().Client
	flags := slices.Clone(p.Flags)
	if length > p.Info.Load.Warmup+liveRound {
		flags = slices.DeleteFunc(flags, func(f Flag) bool {
			return f.Name == string(setting.Duration) || f.Name == string(setting.Stages)
		})
		flags = append(flags, shortened(p.Info.Load)...)
	}
	flags = append(flags, Flag{string(setting.Rounds), fmt.Sprint(liveRounds)}, Flag{string(setting.By), t.Reason()})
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
