package replay

import (
	"github.com/jevprobe/probe/internal/figure"
	"github.com/jevprobe/probe/internal/stats"
)

// A Calibration compares the probability of one event with how often it happened.
type Calibration struct {
	Question string `json:"question"`
	Option   string `json:"option,omitempty"` // of a choice or a score
	N        int64  `json:"n"`
	Cases    int64  `json:"cases"` // distinct states among them

	Brier     figure.Figure `json:"brier"`
	BaseRate  figure.Figure `json:"base_rate"`  // how often the event happened
	BaseBrier figure.Figure `json:"base_brier"` // of always stating the base rate
	ECE       figure.Figure `json:"ece"`
	ECEFloor  figure.Figure `json:"ece_floor"` // what a calibrated model would show on this sample

	Calibrated  stats.Verdict  `json:"calibrated"`
	Verdict     stats.Standing `json:"verdict"`
	CasesNeeded int64          `json:"cases_needed,omitempty"`

	// Reliability is by the stated probability; a hit is that the event happened.
	Reliability []Bin `json:"reliability"`
	// AccuracyByConfidence is by the probability of the likelier side; a hit is that it was right.
	AccuracyByConfidence []Bin `json:"accuracy_by_confidence"`
}

// A Bin is the answers whose probability is from Low to below High. The last holds 1 too.
type Bin struct {
	Low      float64       `json:"lo"`
	High     float64       `json:"hi"`
	N        int64         `json:"n"`
	Stated   figure.Figure `json:"stated"`   // their mean probability
	Observed figure.Figure `json:"observed"` // their share of hits
}

func (q *candidate) calibration() *Calibration {
	all, cases := q.event.From(0), int64(len(q.repeats))
	rate := all.Estimate().Value
	c := q.event.Calibrate(&q.confidence, cases, 1)
	return &Calibration{
		Question: q.ID,
		N:        all.N, Cases: cases, Brier: figure.Figure(q.brier.Value()),
		BaseRate: figure.Figure(rate), BaseBrier: figure.Figure(rate * (1 - rate)),
		ECE: figure.Figure(c.ECE.Value), ECEFloor: figure.Figure(c.Floor),
		Calibrated: c.Verdict, Verdict: c.Standing, CasesNeeded: c.Needed,
		Reliability: binsOf(&q.event), AccuracyByConfidence: binsOf(&q.confidence),
	}
}

func binsOf(r *stats.Reliability) (bins []Bin) {
	for i, b := range r.Filled {
		bins = append(bins, Bin{
			Low: float64(i) / stats.Bins, High: float64(i+1) / stats.Bins, N: b.N,
			Stated: figure.Figure(b.Stated), Observed: figure.Figure(b.Estimate().Value),
		})
	}
	return bins
}
