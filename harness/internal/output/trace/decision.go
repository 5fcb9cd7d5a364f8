package trace

import (
	"fmt"

	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/scenarios"
)

// A decision is which way a route, a gate or a cascade went.
type decision struct {
	Kind          string             `json:"kind"`
	Question      string             `json:"question"`
	Taken         string             `json:"taken"`
	Edges         []edge             `json:"edges"`
	Metric        string             `json:"metric"`
	Value         float64            `json:"value"`
	Summary       string             `json:"summary"`
	Threshold     *threshold         `json:"threshold,omitempty"`
	Confidence    *float64           `json:"confidence,omitempty"`
	Fallback      bool               `json:"fallback,omitempty"`
	LowConfidence *lowConfidence     `json:"lowConfidence,omitempty"`
	Unsure        *unsure            `json:"unsure,omitempty"`
	TierBars      map[string]float64 `json:"tierBars,omitempty"`
}

type edge struct {
	Edge  string   `json:"edge"`
	Value *float64 `json:"value"`
	Taken bool     `json:"taken"`
}

type threshold struct {
	Min   *float64 `json:"min,omitempty"`
	Max   *float64 `json:"max,omitempty"`
	Label string   `json:"label,omitempty"`
}

type lowConfidence struct {
	Below float64 `json:"below"`
}

type unsure struct {
	Margin        float64 `json:"margin,omitempty"`
	MinConfidence float64 `json:"minConfidence,omitempty"`
}

func decisionOf(s *scenarios.Span) *decision {
	v := s.Fork
	if v == nil {
		return nil
	}
	d := &decision{
		Kind: s.Kind, Question: s.Calls[0].Questions[0].ID, Taken: v.Taken, Metric: v.Metric, Value: v.Value,
		Confidence: &v.Confidence, Summary: summaryOf(v),
	}
	for _, e := range v.Edges {
		d.Edges = append(d.Edges, edge{e.Name, e.Value, e.Name == v.Taken})
	}
	switch n := s.Node.(type) {
	case *scenarios.Route:
		if len(v.Edges) > len(n.Branches) {
			d.LowConfidence, d.Fallback = &lowConfidence{n.Below}, v.Confidence < n.Below
		}
	case *scenarios.Gate:
		d.Threshold = &threshold{n.Min, n.Max, n.Label}
		if n.Unsure != nil {
			d.Unsure = &unsure{n.Margin, n.MinConfidence}
		}
		if v.Metric == "noul" {
			d.Confidence = nil // the service states none
		}
	case *scenarios.Cascade:
		d.Threshold, d.TierBars = &threshold{Min: &n.Tiers[len(s.Calls)-1].MinConfidence}, map[string]float64{}
		for _, tier := range n.Tiers {
			d.TierBars[tier.ID] = tier.MinConfidence
		}
	}
	return d
}

func summaryOf(v *ending.Fork) string {
	return fmt.Sprintf("Took %s at a %s of %v.", v.Taken, v.Metric, v.Value)
}
