package policy

import (
	"fmt"

	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/jev"
)

// A Gauge reads one number from an answer.
type Gauge struct {
	Metric string
	Option int     // for the metric "probability"
	top    float64 // its values are from 0 to this
}

// NewGauge reads the probability of the option of that name, or with none a boolean's probability or a score.
// A score's level may be named by its number from 0.
func NewGauge(q *jev.Question, name string) (Gauge, error) {
	switch {
	case name != "" && q.Type != jev.Boolean:
		if q.Option(name) < 0 {
			return Gauge{}, fmt.Errorf("the question has no option %q; %s", name, present.Suggest(name, q.Options))
		}
		return Gauge{"probability", q.Option(name), 1}, nil
	case name != "":
		return Gauge{}, fmt.Errorf("a boolean takes no label, but has %q", name)
	case q.Type == jev.Choice:
		return Gauge{}, fmt.Errorf("a choice needs a label, whose probability is the value; %s",
			present.Suggest("", q.Options))
	case q.Type == jev.Score:
		return Gauge{Metric: "score", top: float64(len(q.Options) - 1)}, nil
	}
	return Gauge{Metric: "noul", top: 1}, nil
}

// Check refuses a threshold that is off the scale, as a percentage is. The zero Gauge has no scale.
func (g Gauge) Check(name string, x float64) error {
	switch {
	case g.Metric == "" || x >= 0 && x <= g.top:
		return nil
	case g.Metric == "score":
		return fmt.Errorf("%s is %v; want 0 to %v, since a score counts its levels from 0", name, x, g.top)
	}
	return fmt.Errorf("%s is %v; want a probability, from 0 to 1", name, x)
}

// Read gives the number.
func (g Gauge) Read(a *jev.Answer) float64 {
	if g.Metric == "probability" {
		return Probability(a, g.Option)
	}
	return a.Value
}

// Probability is that of one option. An answer without probabilities gives all to its pick.
func Probability(a *jev.Answer, option int) float64 {
	switch {
	case len(a.Probabilities) > 0:
		return a.Probabilities[option]
	case option == a.Pick:
		return 1
	}
	return 0
}
