package measured_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jevprobe/probe/internal/measured"
	"github.com/jevprobe/probe/internal/profile"
)

// steady is evenly spaced attempts that take 200 ms.
func steady(rate int, length time.Duration, questions int) (attempts []measured.Attempt) {
	for at := time.Duration(0); at < length; at += time.Second / time.Duration(rate) {
		attempts = append(attempts,
			measured.Attempt{Arrival: at, End: at + 200*time.Millisecond, Questions: questions, Tokens: 300})
	}
	return attempts
}

func TestGaps(t *testing.T) {
	const minute = time.Minute
	short, long := steady(10, 30*time.Second, 4), steady(10, 3*minute, 4)
	for name, c := range map[string]struct {
		fitted, simulated      []measured.Attempt
		gap, cover             string
		unfounded, onlyHeavier bool
	}{
		"the same run":       {fitted: long, simulated: long},
		"ten times longer":   {fitted: long, simulated: steady(10, 30*minute, 4)},
		"a few large ones":   {fitted: long, simulated: append(steady(10, 2*time.Second, 60), long[20:]...)},
		"twice the rate":     {long, steady(20, minute, 4), "up to 20 requests in 1 s", "probe fit --target 'http://a/?b' --max-rate 24", true, true},
		"far beyond":         {long, steady(200, minute, 4), "up to 200 requests in 1 s", "max-rate 30", true, true},
		"smaller requests":   {long, steady(10, minute, 1), "down to 1 questions", "probe fit", true, false},
		"too large to probe": {long, steady(10, minute, 100), "up to 100 questions", "this run with", true, false},
		"past a short run":   {short, steady(10, 2*minute, 4), "a run of", "probe fit", true, true},
		"hours on a short":   {short, steady(10, 100*minute, 4), "a run of", "max-rate 12$", true, true},
		"hours on a long":    {long, steady(10, 100*minute, 4), "a run of", "duration 10m", false, false},
	} {
		w := measured.NewWatch(measured.RangeOf("http://a/?b", slices.Clone(c.fitted)))
		for _, a := range c.simulated {
			w.Add(a)
		}
		g := w.Gaps()
		listed := strings.Contains(strings.Join(g.Extrapolated, "; "), c.gap) && (c.gap == "") == (len(g.Extrapolated) == 0)
		covered := strings.Contains(g.Cover+"$", strings.ReplaceAll(c.cover, "--", ""))
		if !listed || !covered || g.Unfounded != c.unfounded || g.OnlyHeavier != c.onlyHeavier {
			t.Errorf("%s: got %+v", name, g)
		}
	}
}

// The advised command must be one that can close the gap.
func TestGapsThatNoSurveyCloses(t *testing.T) {
	gaps := func(r *profile.Range, tokens int) measured.Gaps {
		w := measured.NewWatch(r)
		for _, a := range steady(2, time.Minute, 1) {
			a.Tokens = tokens
			w.Add(a)
		}
		return w.Gaps()
	}
	r := measured.RangeOf("mock", steady(2, 13*time.Minute, 1))
	r.Tokens.Least = 32
	if g := gaps(r, 20); g.Unfounded {
		t.Errorf("a request a few words shorter than a survey's: %+v", g)
	}
	r.Doubts = []string{"it missed"}
	if g := gaps(r, 300); !strings.HasPrefix(g.Cover, "this run with") {
		t.Errorf("doubts after a long survey: %+v", g)
	}
}

func TestRoundsAreJudgedApart(t *testing.T) {
	round := steady(10, 5*time.Second, 1)
	w := measured.NewWatch(measured.RangeOf("mock", slices.Clone(round)))
	for i := range time.Duration(20) {
		for _, a := range round {
			a.Arrival, a.End = a.Arrival+i*5*time.Second, a.End+i*5*time.Second
			w.Add(a)
		}
		w.EndRun()
	}
	if g := w.Gaps(); len(g.Extrapolated) > 0 {
		t.Errorf("got %+v", g)
	}
}

func TestTargetFlagsReachTheSameMock(t *testing.T) {
	r := measured.RangeOf("mock", steady(10, time.Second, 1))
	r.Mock = append(measured.MockSettings("vercel", []string{"fault hang: {rate: 1%}"}, true), "yes")
	got, surveyable := measured.TargetFlags(r)
	if got != "target mock profile vercel fault 'hang: {rate: 1%}' simulate" || !surveyable {
		t.Errorf("got %s, %v", got, surveyable)
	}
	r.Mock = measured.MockSettings("own", []string{"fail-rate 0.1 in place of its faults and limits"}, false)
	got, surveyable = measured.TargetFlags(r)
	if got != "target mock profile own.yaml fail-rate 0.1" || surveyable {
		t.Errorf("got %s, %v", got, surveyable)
	}
}
