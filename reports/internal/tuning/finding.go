package tuning

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/jevprobe/probe/internal/clients"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports/internal/summary"
)

func (t *Tuning) finding() present.Finding {
	best, flags := t.Best(), t.changes(t.Best())
	switch {
	case t.Unfounded:
		return t.NoAdvice()
	case !t.Complete && t.Settings != nil:
		return present.Because("The best so far", "%s.", flags).
			Then("The search was stopped, so this is not confirmed.", t.gain(), t.how())
	case !t.Complete:
		return present.Claim("The search was stopped before anything met the requirements.").Then(t.nearest())
	case t.Confirmed && flags == unchanged:
		return present.Claim("Keep your settings.").Then(
			"They meet every requirement with room to spare, on fresh seeds too. Nothing tried is clearly cheaper.",
			t.how())
	case t.Confirmed:
		return present.Claim("Use %s.", flags).
			Then("That meets every requirement with room to spare, on fresh seeds too.", t.gain(), t.how())
	case best.Passed:
		why := strings.TrimPrefix(doubted(best)[0].Note, "cannot tell: ")
		return present.Claim("No settings surely meet %s.", unmet(best)).
			Then(t.nearest(), "That leaves no room to spare ("+why+").")
	}
	return present.Claim("No settings meet %s.", unmet(best)).Then(t.nearest())
}

const unchanged = "your settings"

// changes spells the settings that differ from today's.
func (t *Tuning) changes(trial *Trial) string {
	var flags present.Phrases
	for _, d := range dispatch.Declarations {
		value := trial.Settings[d.Name]
		flags.AddIf(value != t.Today.Settings[d.Name] && value != "", "%s %s", d.Name, value)
	}
	return cmp.Or(strings.Join(flags, " "), unchanged)
}

func doubted(trial *Trial) (gates []summary.GateResult) {
	for _, g := range trial.Gates {
		if g.Verdict != stats.Yes && g.Passed == trial.Passed {
			gates = append(gates, g)
		}
	}
	return gates
}

func unmet(trial *Trial) string {
	var names []string
	for _, g := range doubted(trial) {
		names = append(names, g.Gate)
	}
	text := strings.Join(names, " and ")
	if len(names) < len(trial.Gates) {
		text += " along with the rest"
	}
	return text
}

// figures are those of the requirements that a trial does not surely meet.
func figures(trial *Trial) string {
	var p present.Phrases
	for _, g := range doubted(trial) {
		if g.Unit == present.Milliseconds && !g.Value.Known() {
			p.Add("too many failures for %s to be finite", g.Metric)
			continue
		}
		p.Add("%s of %s", g.Metric, g.Unit.Format(g.Value))
	}
	return strings.Join(p, " and ")
}

func (t *Tuning) nearest() string {
	return fmt.Sprintf("The nearest is %s, with %s.", t.changes(t.Best()), figures(t.Best()))
}

func (t *Tuning) gain() string {
	var said present.Sentences
	switch {
	case t.Today.Unfounded: // a warning says so
	case !t.Today.Passed:
		said.Add("Today you have %s.", figures(t.Today))
	case t.Today.Verdict != stats.Yes && doubted(t.Today)[0].Note == exposedNote:
		said.Add("Today you have %s, but %s.", figures(t.Today), exposedNote)
	case t.Today.Verdict != stats.Yes:
		said.Add("Today you have %s, with no room to spare.", figures(t.Today))
	}
	change := t.Best().Cost/t.Today.Cost - 1
	size := present.Share.Format(figure.Figure(math.Round(100*math.Abs(float64(change))) / 100))
	switch {
	case !change.Known():
	case change <= -0.005:
		said.Add("The change costs %s less.", size)
	case change >= 0.005:
		said.Add("The change costs %s more.", size)
	default:
		said.Add("The change costs the same.")
	}
	return present.Join(append(said, t.outageLoss())...)
}

// outageLoss says by how much more fails in an outage than today, at the worst, if that is enough to matter.
func (t *Tuning) outageLoss() (said string) {
	worst := figure.Figure(0.05)
	for i, o := range t.Best().Outages[:min(len(t.Best().Outages), len(t.Today.Outages))] {
		today := t.Today.Outages[i].During
		if today-o.During > worst {
			worst = today - o.During
			said = fmt.Sprintf("But during an outage of %s, success falls from %s to %s.",
				present.FormatDuration(o.For), present.Share.Format(today), present.Share.Format(o.During))
		}
	}
	return said
}

// how says what applying the advice takes.
func (t *Tuning) how() string {
	name := t.Library().Name
	switch {
	case t.Wrapper == nil && t.changes(t.Best()) == unchanged:
		return ""
	case t.Wrapper == nil:
		return fmt.Sprintf("The options of %s can set it: see the code below.", name)
	case t.Options.Unfounded:
		return fmt.Sprintf("It takes the wrapper below. What the options of %s can do is beyond the profile.", name)
	case t.Options.Verdict == stats.Yes && t.changes(t.Options) == unchanged:
		return "It takes the wrapper below. Without it, keep your settings, which meet the requirements too."
	case t.changes(t.Options) == unchanged:
		return "It takes the wrapper below."
	case t.Options.Verdict == stats.Yes:
		return fmt.Sprintf("It takes the wrapper below. With only the options of %s, use %s.",
			name, t.changes(t.Options))
	}
	return fmt.Sprintf("It takes the wrapper below. At best, the options of %s give %s.", name, figures(t.Options))
}

func (t *Tuning) warnings() []string {
	warnings := present.Sentences{}
	warnings.AddIf(t.Warning() != "", "%s", t.Warning())
	warnings.AddIf(t.Baseline.Unfounded && !t.Unfounded,
		"Today's figures are an extrapolation, and so is any saving. The advice is not. %s", t.Baseline.Advice())
	warnings.AddIf(t.AssumedClient, "%s", clients.Of(t.Client).Assumed())
	warnings.AddIf(t.Settings != nil && t.Today.Success-t.Best().Success > 0.002,
		"Success falls from %s to %s, as your requirements allow. To keep it, require more success.",
		present.Share.Format(t.Today.Success), present.Share.Format(t.Best().Success))
	return warnings
}

func (t *Tuning) notes() []string {
	notes := present.Sentences{}
	notes.AddIf(t.Storms > 0,
		"Settings that would cause a retry storm were left out: %s of them.", present.FormatCount(t.Storms))
	notes.AddIf(strings.Contains(t.Command, "${"),
		"Set the variables in the check before you run it. A profile stores nothing that may be secret.")
	notes.AddIf(t.BlindCheck, "The check is too short to show what today's settings miss. "+
		"To see that, give it your whole load.")
	notes.AddIf(!t.Live,
		"The profile is not fitted to your gateway. Make one with probe fit, and give it as %s.", setting.Profile)
	notes.AddIf(t.Settings != nil && t.Best().Client.Batching && !t.Today.Client.Batching,
		"Whether merged questions get the same answers shows only in a live comparison.")
	return notes
}
