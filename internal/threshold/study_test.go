package threshold_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/jev"
)

// A model draws normal logits, and its label from their softmax. It states them times its boldness, in hundredths.
type model struct {
	options        int
	lead, boldness float64
}

// An answer has the quantity that is stated, in hundredths, and its true chance of being wrong.
type answer struct {
	stated int
	error  float64
}

type population struct {
	kind    jev.Type
	answers []answer
	// By the quantity that is stated: the share of the answers, and of the wrong ones among all.
	share, wrong [101]float64
}

func (m model) population(random *rand.Rand) *population {
	const size = 20_000
	p, n := &population{kind: jev.Choice}, float64(m.options)
	for range size {
		var sum, bold float64
		best := math.Inf(-1)
		for i := range m.options {
			logit := random.NormFloat64() * (0.3 + m.lead/4)
			if i == 0 {
				logit += m.lead
			}
			sum, bold, best = sum+math.Exp(logit), bold+math.Exp(logit*m.boldness), max(best, logit)
		}
		top := math.Exp(best*m.boldness) / bold
		quantity := (top - 1/n) / (1 - 1/n)
		if m.options == 2 {
			p.kind, quantity = jev.Boolean, top
			if random.IntN(3) > 0 {
				quantity = 1 - top
			}
		}
		a := answer{int(math.Round(100 * quantity)), 1 - math.Exp(best)/sum}
		p.answers = append(p.answers, a)
		p.share[a.stated] += 1.0 / size
		p.wrong[a.stated] += a.error / size
	}
	return p
}

// truth is the coverage and the error of acting on one side of a threshold.
func (p *population) truth(at *float64) (coverage, wrong float64) {
	if at == nil {
		return 0, 0
	}
	from, to := int(math.Round(*at*100)), 100
	if p.kind == jev.Boolean && from < 50 {
		from, to = 0, from
	}
	for h := from; h <= to; h++ {
		coverage, wrong = coverage+p.share[h], wrong+p.wrong[h]
	}
	return coverage, wrong / coverage
}

// holdOut chooses each side's loosest threshold that passes on one half, and keeps it if it passes on the other.
// The first half passes by the bound or, if naive, by its observed error.
func (p *population) holdOut(halves [2]threshold.Cases, allowed float64, naive bool) (coverage float64) {
	for _, curve := range halves[0].Curves() {
		var chosen *float64
		for _, point := range curve {
			if float64(point.Error.High) <= allowed || naive && float64(point.Error.Value) <= allowed {
				chosen = &point.Threshold
			}
		}
		if chosen != nil && float64(halves[1].At(*chosen).Error.High) <= allowed {
			share, _ := p.truth(chosen)
			coverage += share
		}
	}
	return coverage
}

// A trial's coverages are means over its samples. The rest count samples.
type trial struct {
	coverage, heldOut, naive float64
	broken, pastBound        int
}

func (p *population) try(random *rand.Rand, cases, samples int, allowed float64) (t trial) {
	for range samples {
		all := threshold.Cases{Type: p.kind, Options: []string{"only"}, Answered: 1}
		halves := [2]threshold.Cases{all, all}
		for i := range cases {
			a := p.answers[random.IntN(len(p.answers))]
			wrong := random.Float64() < a.error
			all.Add(float64(a.stated)/100, 0, wrong)
			halves[i%2].Add(float64(a.stated)/100, 0, wrong)
		}
		chosen := all.Choose(allowed)
		above, errorAbove := p.truth(chosen.AtLeast)
		below, errorBelow := p.truth(chosen.AtMost)
		if max(errorAbove, errorBelow) > allowed {
			t.broken++
		}
		if max(errorAbove, errorBelow) > float64(chosen.ErrorBound) {
			t.pastBound++
		}
		t.coverage += (above + below) / float64(samples)
		t.heldOut += p.holdOut(halves, allowed, false) / float64(samples)
		t.naive += p.holdOut(halves, allowed, true) / float64(samples)
	}
	return t
}

// study tries every model at each allowance, on so many samples. At most 5% of them all may break their promise.
// So may 5% in each setting, of a thousand samples. Fewer are held to what that rate passes once in a thousand.
func study(tb testing.TB, boldness float64, cases, samples int) string {
	random := rand.New(rand.NewPCG(uint64(cases), uint64(boldness)))
	beyond := int(0.05*float64(samples)+3.1*math.Sqrt(0.05*0.95*float64(samples))) + 1
	if samples >= 1000 {
		beyond = samples / 20
	}
	var all trial
	var settings, mostBroken int
	leastRatio := math.Inf(1)
	for _, m := range []model{{2, 3, boldness}, {2, 6, boldness}, {4, 4, boldness}, {4, 6, boldness}} {
		p := m.population(random)
		for _, allowed := range []float64{0.02, 0.05, 0.1} {
			t := p.try(random, cases, samples, allowed)
			split := max(t.heldOut, t.naive)
			if t.broken > beyond || t.coverage < split-0.005 {
				tb.Errorf("%+v, %d cases, allowing %v: %+v", m, cases, allowed, t)
			}
			if split >= 0.01 {
				leastRatio = min(leastRatio, t.coverage/split)
			}
			all.coverage, all.heldOut = all.coverage+t.coverage, all.heldOut+split
			all.broken, all.pastBound = all.broken+t.broken, all.pastBound+t.pastBound
			settings, mostBroken = settings+1, max(mostBroken, t.broken)
		}
	}
	total := settings * samples
	if all.broken > total/20 || all.coverage <= all.heldOut {
		tb.Errorf("boldness %v, %d cases: %+v in %d samples", boldness, cases, all, total)
	}
	return fmt.Sprintf("boldness %v, %4d cases: broken %.1f%% (at most %d of %d in a setting), past the bound %.1f%%; "+
		"coverage %.1f%% against %.1f%%, ratio %.1f (least %.2f)",
		boldness, cases, 100*float64(all.broken)/float64(total), mostBroken, samples,
		100*float64(all.pastBound)/float64(total), 100*all.coverage/float64(settings),
		100*all.heldOut/float64(settings), all.coverage/all.heldOut, leastRatio)
}

func TestThePromiseIsKeptAndBeatsASplit(t *testing.T) {
	t.Log(study(t, 1, 500, 50))
	t.Log(study(t, 2, 500, 50))
}

// BenchmarkPromise is the same on more sizes and samples. A boldness of 1 is calibrated, and of 2 overconfident.
func BenchmarkPromise(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for b.Loop() {
		for _, boldness := range []float64{1, 2} {
			for _, cases := range []int{100, 500, 5000} {
				fmt.Println(study(b, boldness, cases, 1000))
			}
		}
	}
}
