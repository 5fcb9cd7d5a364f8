package capacity

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
)

// A rate limit lets a whole period's allowance through at once, so a step can pass at a rate that will not last.
// A search therefore learns what each limit allows in the long run, and fails any step that asks for more.

// A limit is what a target allows in the long run.
type limit struct {
	cause     Cause   // tokenLimit counts input tokens, and the others requests
	perSecond float64 // of those
	refusal   refusal
	margin    float64 // the share of it that a capacity may use
	// hidden is set when its allowance is large enough to flatter a long step.
	hidden bool
	// last is set when it counts only the attempts that nothing else refused.
	last bool
}

// At a limit itself the allowance wanders down to nothing. A measured one is less sure than a profile's.
const (
	profileMargin  = 0.99
	measuredMargin = 0.95
)

func (s *Search) profile() *profile.Profile {
	return profile.FromRecord(s.Steps[0].Summary.Run.Target.ProfileSpec)
}

func limitsOf(p *profile.Profile) (limits []limit) {
	if p == nil {
		return nil
	}
	for i, fault := range p.Faults {
		f := fault.RateLimit
		if f == nil {
			continue
		}
		per := f.Per.Or(time.Second)
		status := refusal(strconv.Itoa(cmp.Or(int(f.Status), http.StatusTooManyRequests)))
		last := !slices.ContainsFunc(p.Faults[i+1:], func(later profile.Fault) bool { return later.Errors != nil })
		hidden := per > time.Second && f.For == 0
		if f.Requests > 0 {
			limits = append(limits, limit{rateLimit, f.Requests / per.Seconds(), status, profileMargin, hidden, last})
		}
		if f.Tokens > 0 {
			limits = append(limits, limit{tokenLimit, f.Tokens / per.Seconds(), status, profileMargin, hidden, last})
		}
	}
	return limits
}

// limits are those in the mock's profile, or the one that a drain step met at any other target.
func (s *Search) limits() []limit {
	limits := limitsOf(s.profile())
	sound := s.lightest()
	for _, step := range s.where(func(step *Step) bool { return step.Kind == short && step.Passed }) {
		sound = step.Summary // the busiest says most of how often the target refuses at any load
	}
	for _, step := range s.ofKind(drain) {
		r, answered := refusalOf(step.Summary), float64(step.Summary.Attempts.ByStatus["200"])
		if r.showsLimit(step.Summary, sound) && step.Throughput > 0 && answered > 0 {
			perSecond := float64(step.Throughput) * r.admitted(step.Summary) / answered
			limits = append(limits, limit{refusalCauses[r], perSecond, r, measuredMargin, true, false})
		}
	}
	return limits
}

func (s *Search) hiddenLimits() []limit {
	return slices.DeleteFunc(s.limits(), func(l limit) bool { return !l.hidden })
}

// allows is the rate of a run's iterations that uses all of the limit.
func (l limit) allows(run *reports.Summary) float64 {
	served := 1 - l.refusal.iterations(run)
	each := l.refusal.admitted(run) / float64(run.Iterations.Total)
	if l.last {
		each = float64(run.Attempts.Total-refusals(run)) / float64(run.Iterations.Total)
	}
	if l.cause == tokenLimit {
		each = float64(run.Tokens.Input) / float64(run.Iterations.Total+run.Iterations.Warmup)
	}
	if !(each > 0 && served > 0) {
		return math.Inf(1) // the run says nothing of what an iteration needs
	}
	return l.perSecond * served / each
}

// tightest is the limit that allows the lowest rate of a run's iterations.
func tightest(limits []limit, run *reports.Summary) limit {
	if len(limits) == 0 {
		return limit{cause: targetLimit, perSecond: math.Inf(1), refusal: tooManyRequests, margin: 1}
	}
	return slices.MinFunc(limits, func(a, b limit) int { return cmp.Compare(a.allows(run), b.allows(run)) })
}

// checkLimits fails the steps that lived on a limit's allowance.
func (s *Search) checkLimits() {
	limits := s.hiddenLimits()
	for _, step := range s.where(func(*Step) bool { return true }) {
		step.overLimit = step.Rate > (1+profileMargin)/2*tightest(limits, step.Summary).allows(step.Summary)
		if step.overLimit {
			step.weigh(stats.No, false, "it would use up the limit's allowance")
		}
	}
}

// top is the highest rate that is worth trying.
func (s *Search) top() float64 {
	over := s.where(func(step *Step) bool { return step.overLimit })
	if len(over) == 0 {
		return s.Max
	}
	// Batching makes an iteration's needs depend on the rate, so go by the unrefused step nearest to the limit.
	run := s.lightest()
	for _, step := range s.where(func(step *Step) bool { return !refusedMore(step.Summary, s.lightest()) }) {
		run = step.Summary
		if step.overLimit {
			break
		}
	}
	l := tightest(s.hiddenLimits(), run)
	return round(l.margin * min(l.allows(run), over[0].Rate))
}

// throughput is the attempts answered in a second, over a run's last two minutes.
// Whole minutes hold the same number of a fixed window's allowances wherever they begin.
func throughput(run *reports.Summary) figure.Figure {
	var answered int64
	var counted time.Duration
	for _, p := range slices.Backward(run.Series.Points) {
		if p.Start+run.Series.Step <= run.Run.Load.Duration && counted < drainLength-time.Minute {
			answered, counted = answered+p.Attempts-p.FailedAttempts, counted+run.Series.Step
		}
	}
	return figure.Figure(float64(answered) / counted.Seconds())
}

// diagnoseLimit explains a step's refusals, or the ones that were coming.
func (s *Search) diagnoseLimit(step *Step) (cause Cause, evidence string) {
	run := step.Summary
	l := tightest(s.limits(), run)
	amount := figure.Figure(l.perSecond)
	if !amount.Known() {
		amount = step.Throughput
	}
	what := present.Ratio.Format(amount) + " requests"
	switch l.cause {
	case tokenLimit:
		what = present.Count.Format(amount) + " input tokens"
	case targetLimit: // a 429 does not say which of the two is limited
		tokens := figure.Figure(float64(run.Tokens.Input) / max(l.refusal.admitted(run), 1))
		what += " and " + present.Count.Format(amount*tokens) + " input tokens"
	}
	evidence = "it lets " + what + " a second through"
	refused := figure.Figure(l.refusal.attempts(run))
	if refused > 0 && !step.Passed {
		evidence += fmt.Sprintf(", and at %s, %s of attempts got a %s",
			perSecond(step.Rate), present.Share.Format(refused), l.refusal)
	}
	return l.cause, evidence
}
