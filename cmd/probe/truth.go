package main

import (
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

// An answerKey holds the labels of several scenarios, by the digests of their questions. The first added wins.
type answerKey struct {
	rates   map[uint64]float64
	knowers map[uint64][]*scenarios.Scenario
}

func (k answerKey) add(o scenarios.Options) (*scenarios.Scenario, error) {
	s, err := scenarios.Load(o)
	if err != nil {
		return nil, err
	}
	for digest, rate := range s.BaseRates() {
		if k.knowers[digest] == nil {
			k.rates[digest] = rate
		}
		k.knowers[digest] = append(k.knowers[digest], s)
	}
	return s, nil
}

func (k answerKey) addBuiltins() error {
	for _, name := range scenarios.Builtins() {
		if _, err := k.add(scenarios.Options{Scenario: name}); err != nil {
			return err
		}
	}
	return nil
}

func (k answerKey) truth(state jev.State, q *jev.Question) int {
	for _, s := range k.knowers[q.Digest] {
		label := s.Truth(state, q)
		if label != jev.NoLabel {
			return label
		}
	}
	return jev.NoLabel
}
