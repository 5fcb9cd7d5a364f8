package fit

import (
	"math"

	"github.com/jevprobe/probe/internal/profile"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
)

// fewestForTemperature is how many wrong answers it takes to say anything of confidence.
const fewestForTemperature = 10

// fitAnswers pools the questions, since a profile has one accuracy and one temperature.
func (f *fitter) fitAnswers(summary *reports.Summary) {
	var scored, wrong, cases, logTemperature, tempered float64
	least, most, atLeast := 1.0, 0.0, false
	for _, q := range summary.Questions() {
		scored, wrong, cases = scored+float64(q.Scored), wrong+float64(q.Wrong), cases+float64(q.Cases)
		least, most = min(least, float64(q.Accuracy)), max(most, float64(q.Accuracy))
		if q.Temperature.Known() {
			logTemperature += float64(q.Scored) * math.Log(float64(q.Temperature))
			tempered += float64(q.Scored)
			atLeast = atLeast || q.TemperatureAtLeast
		}
	}
	if scored == 0 {
		f.assume("Accuracy and temperature: no answer had a label, so the mock's defaults stand.")
		return
	}
	answers, accuracy := &f.profile.Answers, stats.Proportion(cases*(1-wrong/scored), cases)
	answers.Accuracy = profile.Share(max(stats.Significant(accuracy.Value, 4), 0.001)) // zero would mean the default
	f.found("%s of %s labelled answers are right (%s to %s).",
		percent(accuracy.Value), count(int(scored)), percent(accuracy.Low), percent(accuracy.High))
	if most-least > 0.1 {
		f.assume("One accuracy stands for all questions, which ranged from %s to %s.", percent(least), percent(most))
	}
	if tempered == 0 || cases*wrong/scored < fewestForTemperature {
		f.assume("Temperature: it takes %d wrong answers to distinct cases to fit one, "+
			"so answers are taken to be calibrated.", fewestForTemperature)
		return
	}
	answers.Temperature = stats.Significant(math.Exp(logTemperature/tempered), 3)
	f.found("Their temperature is %g, where 1 is calibrated and more is overconfident.", answers.Temperature)
	if atLeast {
		f.assume("The temperature may be higher: many answers are rounded to exactly 0 or 1.")
	}
}
