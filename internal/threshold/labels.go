package threshold

// A Burden is a label on which a threshold acts wrongly far more often than its allowance suggests.
// The promise is about all cases together, so it can be kept while every case of a rare label is got wrong.
type Burden struct {
	Label string `json:"label"`
	Cases int64  `json:"cases"` // distinct ones with this label
	Wrong int64  `json:"wrong"` // those of them that are acted on wrongly
}

// A mistake is a wrong answer's label, and how sure the answer was.
type mistake struct{ label, side, level int }

// burden finds the label with the largest share of its cases acted on wrongly, if that share is large.
func (c *Cases) burden(t Threshold) *Burden {
	wrong := make([]int64, len(c.labelled))
	for side, at := range []*float64{atLeast: t.AtLeast, atMost: t.AtMost} {
		if at == nil {
			continue
		}
		_, from := c.place(*at)
		for m, count := range c.mistakes {
			if m.side == side && m.level >= from {
				wrong[m.label] += count
			}
		}
	}
	var worst *Burden
	largest := max(0.2, 2*t.MaxError)
	for label, cases := range c.labelled {
		share := float64(wrong[label]) / float64(cases)
		if wrong[label] >= 3 && share > largest {
			worst, largest = &Burden{c.Options[label], cases, wrong[label]}, share
		}
	}
	return worst
}
