package replay

import (
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/reports"
)

// A Calibration compares the probability of one event with how often it happened.
type Calibration struct {
	Question string `json:"question"`
	Option   string `json:"option,omitempty"` // of a choice or a score
	N        int64  `json:"n"`

	Brier     reports.Figure `json:"brier"`
	BaseRate  reports.Figure `json:"base_rate"`  // how often the event happened
	BaseBrier reports.Figure `json:"base_brier"` // of always stating the base rate
	ECE       reports.Figure `json:"ece"`
	ECEFloor  reports.Figure `json:"ece_floor"` // what a calibrated model would show on this sample

	// Reliability is by the stated probability; a hit is that the event happened.
	Reliability []Bin `json:"reliability"`
	// AccuracyByConfidence is by the probability of the likelier side; a hit is that it was right.
	AccuracyByConfidence []Bin `json:"accuracy_by_confidence"`
}

// A Bin is the answers whose probability is from Low to below High. The last holds 1 too.
type Bin struct {
	Low      float64        `json:"lo"`
	High     float64        `json:"hi"`
	N        int64          `json:"n"`
	Stated   reports.Figure `json:"stated"`   // their mean probability
	Observed reports.Figure `json:"observed"` // their share of hits
}

type scores struct {
	brier             stats.Mean
	event, confidence stats.Reliability
}

func (s *scores) add(p float64, happened bool) {
	label := 0
	if happened {
		label = 1
	}
	s.brier.Add(stats.Brier([]float64{1 - p, p}, label) / 2)
	s.event.Add(p, happened, 0)
	s.confidence.Add(max(p, 1-p), p >= 0.5 == happened, 0)
}

func (s *scores) calibration() *Calibration {
	all := s.event.From(0)
	rate := all.Estimate().Value
	floor, _ := s.event.Floor()
	return &Calibration{
		N: all.N, Brier: reports.Figure(s.brier.Value()), BaseRate: reports.Figure(rate), BaseBrier: reports.Figure(rate * (1 - rate)),
		ECE: reports.Figure(s.event.ECE()), ECEFloor: reports.Figure(floor),
		Reliability: binsOf(&s.event), AccuracyByConfidence: binsOf(&s.confidence),
	}
}

func binsOf(r *stats.Reliability) (bins []Bin) {
	for i := range stats.Bins {
		if b := r.Bin(i); b.N > 0 {
			bins = append(bins, Bin{
				Low: float64(i) / stats.Bins, High: float64(i+1) / stats.Bins, N: b.N,
				Stated: reports.Figure(b.Stated), Observed: reports.Figure(b.Estimate().Value),
			})
		}
	}
	return bins
}
