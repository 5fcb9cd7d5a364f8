package scenarios

import (
	"fmt"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/jev"
)

// A gauge reads one number from an answer.
type gauge struct {
	metric string
	option int     // for the metric "probability"
	top    float64 // its values are from 0 to this
}

func newGauge(q *jev.Question, label string) (gauge, error) {
	switch {
	case label != "" && q.Type != jev.Boolean:
		option, err := optionOf(q, label)
		return gauge{"probability", option, 1}, err
	case label != "":
		return gauge{}, fmt.Errorf("a boolean takes no label, but has %q", label)
	case q.Type == jev.Choice:
		return gauge{}, fmt.Errorf("a choice needs a label, whose probability is the value; %s", document.Suggest("", q.Options))
	case q.Type == jev.Score:
		return gauge{metric: "score", top: float64(len(q.Options) - 1)}, nil
	}
	return gauge{metric: "noul", top: 1}, nil
}

// optionOf finds an option by its name, or a level by its number.
func optionOf(q *jev.Question, name string) (int, error) {
	if i := q.Option(name); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("the question has no option %q; %s", name, document.Suggest(name, q.Options))
}

// check refuses a threshold that is off the scale, as a percentage is. The zero gauge has no scale.
func (g gauge) check(name string, x float64) error {
	switch {
	case g.metric == "" || x >= 0 && x <= g.top:
		return nil
	case g.metric == "score":
		return fmt.Errorf("%s is %v; want 0 to %v, since a score counts its levels from 0", name, x, g.top)
	}
	return fmt.Errorf("%s is %v; want a probability, from 0 to 1", name, x)
}

func (g gauge) read(a *jev.Answer) float64 {
	if g.metric == "probability" {
		return a.Probabilities[g.option]
	}
	return a.Value
}
