package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/stats"
)

// A model draws normal logits, and its label from their softmax. It states them times temperature, in hundredths.
type model struct {
	options     int
	lead        float64 // of one option's logit over the rest
	temperature float64
}

// A sampled answer has the stated and the true probability of the event that the ECE is about.
type sampled struct{ stated, truth float64 }

// population is the answers from which samples are drawn, and the model's accuracy and true ECE on them.
func (m model) population(random *rand.Rand) (answers []sampled, accuracy, ece float64) {
	const size = 5000
	var gaps [10]float64
	for range size {
		var sum, tempered float64
		best := math.Inf(-1)
		for i := range m.options {
			logit := random.NormFloat64() * (0.3 + m.lead/4)
			if i == 0 {
				logit += m.lead
			}
			sum, tempered, best = sum+math.Exp(logit), tempered+math.Exp(logit*m.temperature), max(best, logit)
		}
		hundredths, truth := math.Round(100*math.Exp(best*m.temperature)/tempered), math.Exp(best)/sum
		if m.temperature == 1 {
			truth = hundredths / 100
		}
		accuracy += truth / size
		if m.options == 2 && random.IntN(2) == 0 { // a boolean is binned by the probability of true
			hundredths, truth = 100-hundredths, 1-truth
		}
		gaps[min(int(hundredths)/10, 9)] += hundredths/100 - truth
		answers = append(answers, sampled{hundredths / 100, truth})
	}
	for _, gap := range gaps {
		ece += math.Abs(gap) / size
	}
	return answers, accuracy, ece
}

func judged(answers []sampled, cases int64, random *rand.Rand) stats.Calibration {
	var r stats.Reliability
	for range cases {
		a := answers[random.IntN(len(answers))]
		r.Add(a.stated, random.Float64() < a.truth, 0)
	}
	return r.Calibrate(&r, cases, 1)
}

// A study counts the verdicts on many samples of each size, and the intervals that hold the true ECE.
func study(tb testing.TB, models []model, sizes []int64, samples int) {
	random := rand.New(rand.NewPCG(9, 10))
	// beyond is a count that a rate of 5% passes about once in a thousand studies.
	beyond := int(0.05*float64(samples)+3.1*math.Sqrt(0.05*0.95*float64(samples))) + 1
	for _, m := range models {
		answers, accuracy, ece := m.population(random)
		line := fmt.Appendf(nil, "%d options, accuracy %.3f, temperature %v:", m.options, accuracy, m.temperature)
		for _, cases := range sizes {
			counts, missed := map[stats.Verdict]int{}, 0
			for range samples {
				c := judged(answers, cases, random)
				counts[c.Verdict]++
				if ece < c.ECE.Low-1e-9 || ece > c.ECE.High {
					missed++
				}
			}
			line = fmt.Appendf(line, " %d: %d/%d", cases, counts[stats.Yes], counts[stats.No])
			switch {
			case missed > beyond:
				tb.Errorf("%+v, %d cases: %d of %d intervals miss the ECE", m, cases, missed, samples)
			case m.temperature != 1 && counts[stats.Yes] > samples/20,
				m.temperature == 1 && counts[stats.No] > beyond,
				m.temperature == 1 && cases >= 5000 && counts[stats.CannotTell] > samples/20:
				tb.Errorf("%+v, %d cases: %v", m, cases, counts)
			}
		}
		if _, ok := tb.(*testing.B); ok {
			fmt.Println(string(line), "(cases: yes/no)")
		}
	}
}

func models(options []int, leads ...float64) (all []model) {
	for _, n := range options {
		for _, lead := range leads {
			for _, temperature := range []float64{0.5, 1, 2} {
				all = append(all, model{n, lead + math.Log(float64(n-1)), temperature})
			}
		}
	}
	return all
}

func TestOnlyACalibratedModelIsCalledSo(t *testing.T) {
	study(t, models([]int{2, 4}, 0.5, 6), []int64{5, 100, 1000, 5000}, 40)
}

// BenchmarkCalibrationVerdicts is the same on more models, sizes and samples.
func BenchmarkCalibrationVerdicts(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for b.Loop() {
		study(b, models([]int{2, 4, 10}, 0.3, 1.5, 3, 8), []int64{5, 20, 100, 300, 1000, 2000, 5000, 20_000}, 200)
	}
}

func TestQuestionsShareOneChanceOfAFalseAlarm(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 14))
	answers, _, _ := model{4, 2, 1}.population(random)
	const samples = 1500
	alarms := map[int]int{}
	for range samples {
		var r stats.Reliability
		for range 400 {
			a := answers[random.IntN(len(answers))]
			r.Add(a.stated, random.Float64() < a.truth, 0)
		}
		if r.Calibrate(&r, 400, 1).Verdict != stats.No {
			continue
		}
		for _, questions := range []int{1, 3, 30} {
			if r.Calibrate(&r, 400, questions).Verdict == stats.No {
				alarms[questions]++
			}
		}
	}
	for _, questions := range []int{1, 3, 30} {
		want := 0.05 * samples / float64(questions)
		if math.Abs(float64(alarms[questions])-want) > 3*math.Sqrt(want) {
			t.Errorf("as one of %d questions: %d false alarms, want about %v", questions, alarms[questions], want)
		}
	}
}

func TestTheCasesNeededSettleIt(t *testing.T) {
	random := rand.New(rand.NewPCG(11, 12))
	for _, m := range []model{{2, 0.5, 1}, {2, 5, 1}, {4, 3, 1}} {
		answers, _, _ := m.population(random)
		settled := 0
		for range 50 {
			needed := judged(answers, 100, random).Needed
			if needed == 0 || judged(answers, needed, random).Verdict != stats.CannotTell {
				settled++
			}
		}
		if settled < 40 {
			t.Errorf("%+v: the cases needed settled %d of 50", m, settled)
		}
	}
}

func TestAModelThatIsAlwaysSureAndRightIsCalibrated(t *testing.T) {
	sure, random := []sampled{{1, 1}}, rand.New(rand.NewPCG(1, 2))
	few := judged(sure, 100, random)
	if enough := judged(sure, few.Needed, random); few.Verdict != stats.CannotTell || enough.Verdict != stats.Yes {
		t.Errorf("on 100 cases: %+v; on those needed: %+v", few, enough)
	}
}
