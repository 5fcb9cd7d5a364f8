package measured

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
)

// Gaps are where a simulation left the range that its profile was measured in.
type Gaps struct {
	// Extrapolated lists what lay outside. It is nil unless the target is the mock.
	Extrapolated []string `json:"extrapolated,omitzero"`
	// Unfounded is set if nothing may be confirmed or recommended on the figures. It is not set for merely
	// outlasting a long measurement, since a simulation is made long to average its luck out.
	Unfounded bool `json:"unfounded,omitempty"`
	// Cover is the live command that would measure what is missing, or the next step towards it.
	Cover string `json:"cover,omitempty"`
	// OnlyHeavier is set if it is unfounded only by more load. A limit that was never met can only make that worse.
	OnlyHeavier bool `json:"-"`
	// Evidence is what the profile was fitted to, if it says.
	Evidence Evidence `json:"-"`
}

const (
	// material is the share of attempts outside the range that makes an extrapolation: enough to decide a p95.
	material = 0.05
	// longEnough shows a limit by the minute twice over.
	longEnough = 2 * time.Minute
	// nextStep is the most times the measured rate that the next survey is advised to send.
	nextStep = 3
)

// Gaps judges the attempts so far.
func (w *Watch) Gaps() Gaps {
	w = w.ended()
	g := Gaps{Extrapolated: append([]string{}, w.rng.Doubts...), OnlyHeavier: w.rng.Doubts == nil}
	g.Evidence = Evidence{Attempts: w.rng.Attempts, Worth: w.rng.Worth, WorkVaries: w.rng.WorkVaries}
	rate, surveyable := 1.0, true
	for _, m := range w.measures {
		if m.perRate > 0 {
			rate = max(rate, 1.2*float64(m.seen.Most)/m.perRate)
		}
		share := float64(m.below+m.above) / float64(w.total)
		if share > material {
			g.Extrapolated = append(g.Extrapolated, m.describe(share))
			g.OnlyHeavier = g.OnlyHeavier && m.surveyed == 0 && m.above > m.below
			surveyable = surveyable && (m.surveyed == 0 || m.seen.Most <= m.surveyed)
		}
	}
	g.Unfounded = len(g.Extrapolated) > 0

	length, times, duration := time.Duration(w.rng.Length), time.Duration(12), time.Duration(0)
	if length < longEnough {
		times = 3
	}
	if w.longest > times*length {
		g.Extrapolated = append(g.Extrapolated, fmt.Sprintf("a run of %s (measured: %s)",
			present.FormatDuration(w.longest), present.FormatDuration(length)))
		g.Unfounded = g.Unfounded || length < longEnough
	}
	switch {
	case w.rng.Doubts != nil: // those that outlived a long survey will outlive the next
		duration, surveyable = 3*length, surveyable && length < 2*SurveyLength
	case !g.Unfounded: // only its length is beyond the range; for an answer, a survey of any usual length will do
		duration = w.longest / 10
	}
	if len(g.Extrapolated) > 0 {
		g.Cover = cover(w.rng, rate, duration, surveyable)
	}
	g.OnlyHeavier = g.OnlyHeavier && g.Unfounded
	return g
}

func (m *measure) describe(share float64) string {
	simulated, bound := "up to "+present.FormatCount(m.seen.Most), "up to "+present.FormatCount(m.span.Most)
	if m.below > m.above {
		simulated, bound = "down to "+present.FormatCount(m.seen.Least), "from "+present.FormatCount(m.span.Least)
	}
	return fmt.Sprintf("%s %s, in %s of attempts (measured: %s)",
		simulated, m.name, present.Share.Format(figure.Figure(stats.Significant(share, 2))), bound)
}

// cover is the next survey. Its rate is a modest step from what was measured, even if that leaves a gap.
func cover(r *profile.Range, rate float64, duration time.Duration, surveyable bool) string {
	target, takesFlags := TargetFlags(r)
	if !surveyable || !takesFlags {
		return fmt.Sprintf("this run with %s in place of the profile, then probe fit on its folder", target)
	}
	for _, peak := range r.Busiest {
		if time.Duration(peak.Per) == time.Second {
			rate = min(rate, nextStep*float64(max(peak.Requests, 1)))
		}
	}
	command := fmt.Sprintf("probe fit %s %s %.0f", target, setting.MaxRate, stats.Significant(math.Ceil(rate), 2))
	if duration > SurveyLength {
		command += fmt.Sprintf(" %s %.0fm", setting.Duration, math.Ceil(duration.Minutes()))
	}
	return command
}

// Warning is what to say before anything else. It is empty inside the range.
func (g Gaps) Warning() string {
	if len(g.Extrapolated) == 0 {
		return ""
	}
	risk := "A quota by the hour or a rare outage would not show."
	if g.Unfounded {
		risk = "The real target may do otherwise."
	}
	return present.Plain(fmt.Sprintf("This is an extrapolation beyond what the profile measured: %s. %s %s",
		strings.Join(g.Extrapolated[:min(len(g.Extrapolated), 3)], "; "), risk, g.Advice()))
}

// Advice says how to close the gaps.
func (g Gaps) Advice() string {
	return "To measure more, within your account's limit, run: " + present.Plain(g.Cover)
}

// NoAdvice is the finding of a study that is Unfounded.
func (g Gaps) NoAdvice() present.Finding {
	return present.Because("No advice", "it would rest on more than the profile measured.").Then(g.Advice())
}

// Merge gives the gaps of a conclusion that rests on two runs.
func Merge(g, other Gaps) Gaps {
	if g.Cover == "" || other.Unfounded && !g.Unfounded {
		g.Cover = other.Cover
	}
	if g.Extrapolated == nil {
		g.Extrapolated = other.Extrapolated[:0:0]
	}
	for _, gap := range other.Extrapolated {
		if !slices.Contains(g.Extrapolated, gap) {
			g.Extrapolated = append(g.Extrapolated, gap)
		}
	}
	g.Unfounded = g.Unfounded || other.Unfounded
	return g
}
