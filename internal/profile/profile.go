// Package profile describes how the mock gateway behaves, and reads that from a file. It runs nothing.
package profile

import (
	"time"

	json "github.com/goccy/go-json"
)

// A Profile is how the mock behaves. As JSON it is a valid profile file.
// Do not change one that a mock is using.
type Profile struct {
	Name  string `json:"name,omitempty"`
	About string `json:"about,omitempty"`
	// Measured and Assumed say where the numbers come from.
	Measured []string `json:"measured,omitempty"`
	Assumed  []string `json:"assumed,omitempty"`
	// Range is set in a profile that was fitted to a target.
	Range *Range `json:"range,omitempty"`

	Latency Latency  `json:"latency,omitzero"`
	Answers Answers  `json:"answers,omitzero"`
	Billing *Billing `json:"billing,omitempty"`
	// Faults act in this order, and none acts on an attempt that an earlier one has failed.
	Faults []Fault `json:"faults,omitempty"`

	// Changes are the Options that made it differ from the profile of that Name, each with its value.
	Changes []string `json:"-"`

	// LongContext stands, in a simulation, for the header that raises the limits on a request's tokens.
	LongContext bool `json:"-"`

	// Canned gives each question one answer whatever the state, for a simulation that reads none.
	Canned bool `json:"-"`

	// BaseRates tell, by a boolean question's Digest, how often its label is true;
	// one that is absent, half the time. Answers are calibrated on P(true) only if that is so.
	BaseRates map[uint64]float64 `json:"-"`
}

// FromRecord reads a profile as a record holds it. It is nil for any target but the run's own mock.
func FromRecord(spec []byte) (p *Profile) {
	if json.Unmarshal(spec, &p) != nil {
		return nil
	}
	return p
}

// Instant reports whether an attempt can end in no time, so that a closed
// loop would never advance a virtual clock.
func (p *Profile) Instant() bool {
	l := &p.Latency
	return l.median(1, 1) == 0 && l.Settle+l.Transit+l.PerThousandTokens == 0
}

// Answers is how good the mock's answers are.
type Answers struct {
	// Accuracy is the share of answers that are right; zero means 0.9. It is never
	// below what guessing gives, since no calibrated model does worse.
	Accuracy Share `json:"accuracy,omitempty" range:"positive"`
	// Temperature is the one that would correct the probabilities: above 1 they
	// are overconfident, and below 1 underconfident. Zero means 1, calibrated.
	Temperature float64 `json:"temperature,omitempty" range:"positive"`
	// RepeatNoise is about how far the top probability moves when a request is repeated.
	RepeatNoise Share `json:"repeat_noise,omitempty"`
}

// A Duration is a time.Duration that is written with its unit.
type Duration time.Duration

// MarshalText writes d as time.Duration prints it.
func (d Duration) MarshalText() ([]byte, error) { return []byte(time.Duration(d).String()), nil }

// Or returns d, or fallback if d is not set.
func (d Duration) Or(fallback time.Duration) time.Duration {
	if d == 0 {
		return fallback
	}
	return time.Duration(d)
}

// A Share is a number from 0 to 1. A file may give it as a percentage.
type Share float64

// Valid reports whether s is from 0 to 1.
func (s Share) Valid() bool { return s >= 0 && s <= 1 }
