package mockgateway

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/internal/must"
	"github.com/jevprobe/probe/internal/profile"
	_ "github.com/jevprobe/probe/internal/seeded"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway/internal/answers"
)

func choiceOf(n int) *jev.Question {
	var options []string
	for i := range n {
		options = append(options, "o"+strconv.Itoa(i))
	}
	return must.Get(jev.NewQuestion(jev.Choice, "Which?", options...))
}

func probabilities(a jev.Answer) []float64 {
	if a.Probabilities == nil {
		return []float64{1 - a.Value, a.Value}
	}
	return a.Probabilities
}

func hundredths(x float64) int { return int(math.Round(100 * x)) }

type graded struct {
	jev.Answer
	label int
}

func grade(p *Profile, q *jev.Question, n int, label func(i int) int) []graded {
	all := make([]graded, n)
	i := 0
	o := answers.New(p, 1, func(jev.State, *jev.Question) int { return label(i) })
	for i = range n {
		all[i] = graded{o.Answer(request(i, jev.Named{ID: "q", Question: q}))[0], label(i)}
	}
	return all
}

// checkCalibrated holds each stated hundredth to how often it came true, by a chi-squared test.
func checkCalibrated(t *testing.T, answers []graded, event func(graded) (p float64, happened bool)) {
	t.Helper()
	var stated, happened [101]float64
	for _, a := range answers {
		p, yes := event(a)
		if stated[hundredths(p)]++; yes {
			happened[hundredths(p)]++
		}
	}
	if happened[0] > 0 || happened[100] < stated[100] {
		t.Error("a certain answer was wrong")
	}
	var chi2, cells float64
	for h, n := range stated {
		if p := float64(h) / 100; n*p*(1-p) >= 3 {
			off := happened[h] - n*p
			chi2 += off * off / (n * p * (1 - p))
			cells++
		}
	}
	if cells < 3 || chi2 > cells+4*math.Sqrt(2*cells) {
		t.Errorf("chi-squared is %.1f on %v hundredths", chi2, cells)
	}
}

func TestCalibratedAndAsAccurateAsStated(t *testing.T) {
	longSimulation(t)
	const n = 20_000
	for _, q := range []*jev.Question{even.Question, choiceOf(2), team.Question, urgency.Question, choiceOf(6)} {
		for _, accuracy := range []profile.Share{0.7, 0.95} {
			t.Run(fmt.Sprint(q.Type, len(q.Options), accuracy), func(t *testing.T) {
				answers := grade(&Profile{Answers: profile.Answers{Accuracy: accuracy}}, q, n, func(i int) int { return i % len(q.Options) })
				checkRate(t, "right", count(answers, func(a graded) bool { return a.Pick == a.label }), n, float64(accuracy))
				checkCalibrated(t, answers, func(a graded) (float64, bool) { return probabilities(a.Answer)[a.Pick], a.Pick == a.label })
				checkCalibrated(t, answers, func(a graded) (float64, bool) { return probabilities(a.Answer)[1], a.label == 1 })
			})
		}
	}
}

func TestCalibratedOnUnevenLabels(t *testing.T) {
	const n = 20_000
	rare := func(i int) int { return 1 - min(i%5, 1) } // true for a fifth
	for accuracy, want := range map[profile.Share]float64{0.9: 0.9, 0.6: 0.8} {
		p := &Profile{Answers: profile.Answers{Accuracy: accuracy}, BaseRates: map[uint64]float64{even.Digest: 0.2}}
		answers := grade(p, even.Question, n, rare)
		checkRate(t, "right", count(answers, func(a graded) bool { return a.Pick == a.label }), n, want)
		checkCalibrated(t, answers, func(a graded) (float64, bool) { return a.Value, a.label == 1 })
	}
	answers := grade(&Profile{}, team.Question, n, rare)
	checkCalibrated(t, answers, func(a graded) (float64, bool) { return a.Probabilities[a.Pick], a.Pick == a.label })
}

func TestWithoutLabelsEveryOptionComesUp(t *testing.T) {
	const n = 6000
	answers := grade(&Profile{}, team.Question, n, func(int) int { return jev.NoLabel })
	for option := range 3 {
		checkRate(t, team.Options[option], count(answers, func(a graded) bool { return a.Pick == option }), n, 1.0/3)
	}
}

func TestTemperatureCanBeFittedBack(t *testing.T) {
	longSimulation(t)
	for _, q := range []jev.Named{even, team, urgency} {
		for _, want := range []float64{0.6, 1, 2} {
			answers := grade(&Profile{Answers: profile.Answers{Accuracy: 0.7, Temperature: want}}, q.Question, 5000, func(i int) int { return i % len(q.Options) })
			loss := func(temperature float64) (sum float64) {
				for _, a := range answers {
					ps, total := probabilities(a.Answer), 0.0
					for _, p := range ps {
						total += math.Pow(max(p, 0.005), 1/temperature)
					}
					sum += math.Log(total) - math.Log(max(ps[a.label], 0.005))/temperature
				}
				return sum
			}
			low, high := 0.1, 10.0
			for high-low > 0.005 {
				if third := (high - low) / 3; loss(low+third) < loss(high-third) {
					high -= third
				} else {
					low += third
				}
			}
			if t.Logf("%s at %v: %.2f", q.Type, want, low); math.Abs(low/want-1) > 0.1 {
				t.Errorf("%s: fitted %.2f, want %v", q.Type, low, want)
			}
		}
	}
}

func TestAnswersAreWholeHundredthsThatAddUp(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q := choiceOf(rapid.IntRange(1, 255).Draw(t, "options"))
		p := &Profile{Answers: profile.Answers{
			Accuracy:    profile.Share(rapid.Float64Range(0.001, 1).Draw(t, "accuracy")),
			Temperature: rapid.SampledFrom([]float64{1, 1, 0.01, 0.5, 2, 1000}).Draw(t, "temperature"),
		}}
		k := luck.Key(rapid.Uint64().Draw(t, "seed"))
		a := answers.New(p, k, nil).Answer(request(0, jev.Named{ID: "q", Question: q}))[0]
		for _, a := range []jev.Answer{a, answers.Perturb(k, q.Type, a, 0.3)} {
			sum := 0
			for _, p := range a.Probabilities {
				if sum += hundredths(p); p < 0 || p != float64(hundredths(p))/100 {
					t.Fatalf("probability %v", p)
				}
			}
			if sum != 100 || a.Probabilities[a.Pick] != slices.Max(a.Probabilities) {
				t.Fatalf("%+v", a)
			}
		}
	})
}

func ask(p *Profile, seed uint64, attempts ...gateway.Attempt) []*result {
	t := newTrial(p, seed)
	for _, a := range attempts {
		t.send(0, a)
	}
	return t.run()
}

func TestAnswerDependsOnlyOnSeedStateAndQuestion(t *testing.T) {
	alone := &jev.Request{State: must.Get(jev.ParseState([]byte(`{"a":1,"b":2}`))), Questions: jev.Questions{urgency}}
	merged := &jev.Request{State: must.Get(jev.ParseState([]byte(`{"b":2.0, "a":1}`))), Questions: jev.Questions{even, {ID: "b1_x", Question: urgency.Question}}}
	p := parsed("answers: {accuracy: 0.6}")
	got := ask(p, 1, gateway.Attempt{Request: alone, Luck: 7}, gateway.Attempt{Request: merged})
	if diff := cmp.Diff(got[0].Answers[0], got[1].Answers[1]); diff != "" {
		t.Error(diff)
	}
	if other := ask(p, 2, gateway.Attempt{Request: alone}); cmp.Equal(other[0].Answers, got[0].Answers) {
		t.Error("another seed gave the same answer")
	}
}

// drift is the mean distance between the first answers to two ways of asking about each of many states.
func drift(p *Profile, first, second jev.Questions) float64 {
	const n = 2000
	var sum float64
	for i := range n {
		got := ask(p, 1, gateway.Attempt{Request: request(i, first...), Luck: uint64(2*i + 1)}, gateway.Attempt{Request: request(i, second...), Luck: uint64(2*i + 2)})
		sum += math.Abs(got[0].Answers[0].Value - got[1].Answers[0].Value)
	}
	return sum / n
}

func TestRepeatNoiseAndCrosstalk(t *testing.T) {
	alone, merged := jev.Questions{even}, jev.Questions{even, team}
	noisy := parsed("answers: {accuracy: 0.7, repeat_noise: 0.005}")
	crosstalk := parsed("answers: {accuracy: 0.7}\nfaults: [crosstalk: {size: 0.1}]")
	for _, c := range []struct {
		name      string
		got       float64
		low, high float64
	}{
		{"noise", drift(noisy, alone, alone), 0.005, 0.008},
		{"crosstalk, merged", drift(crosstalk, alone, merged), 0.07, 0.09}, // the mean of |N(0, 0.1)| is 0.08
		{"crosstalk, alone twice", drift(crosstalk, alone, alone), 0, 0},
		{"crosstalk, merged twice", drift(crosstalk, merged, merged), 0, 0},
	} {
		if c.got < c.low || c.got > c.high {
			t.Errorf("%s: drift %.4f, want %v to %v", c.name, c.got, c.low, c.high)
		}
	}
}
