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
	"github.com/jevprobe/probe/reports/tune"
)

// A Flag is a setting as it was typed. A switch has its value in its Name, after "=".
type Flag = struct{ Name, Value string }

// liveRound is the longest that a round of the live comparison lasts, after any warm-up.
const liveRound = time.Minute

// command is the comparison of today's settings with the advice, in real time. It judges as the tuning did.
func (p *Plan) command(t *tune.Tuning, length time.Duration) string {
	advice := t.AsGiven(t.Best().Client)
	flags := append(slices.Clone(p.Flags), Flag{string(setting.By), t.Reason()})
	words := []string{"probe compare"}
	if p.Target == "" {
		flags = append(flags, p.MockFlags...)
	} else {
		words = append(words, p.Target)
	}
	round := p.Info.Load.Warmup + liveRound
	if length > 2*round && p.Info.Load.Stages == "" {
		flags = slices.DeleteFunc(flags, func(f Flag) bool { return f.Name == string(setting.Duration) })
		flags = append(flags, Flag{string(setting.Duration), fmt.Sprintf("%.0fs", round.Seconds())})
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
