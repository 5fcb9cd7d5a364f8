// Package inputs supplies what iterations run on, and the right answers about it.
package inputs

import (
	"strconv"

	"github.com/jevprobe/probe/jev"
)

// A Source is inputs that are generated without end, or listed. It is safe for concurrent use.
type Source interface {
	// At returns the nth input, cycling if there are fewer.
	At(n int64) Input
	// Numbered is the JSON of the input that a record knows by a number from 1: its item, its state or else its place.
	Numbered(number int64) string
	// MostTokens is the size of the largest state and of the largest case's questions.
	MostTokens() (state, questions int)
	// Samples yields the JSON of enough inputs to show every member that any has.
	Samples(yield func(string) bool)
	// HasLabels is false only for listed inputs of which none has a label.
	HasLabels() bool
	// BaseRates is how often each question's label is 1, by its digest.
	BaseRates() map[uint64]float64

	// label is the right answer to q, under that key, for an input.
	label(in *Input, key string, q *jev.Question) int
	// truth is the right answer to q about a state that is one of the inputs.
	truth(state jev.State, q *jev.Question) int
}

// An Input is what one iteration runs on.
type Input struct {
	ID, JSON  string
	State     jev.State // empty if the input cannot be a state
	Questions jev.Questions

	// These are as in record.Call.
	StateNumber, ItemNumber int
	Digest                  uint64

	number int64 // among the inputs, from 0
	labels []int
}

// Key is a decision's default key.
func (in *Input) Key() string {
	if in.ID != "" {
		return in.ID
	}
	return strconv.FormatInt(in.number, 10)
}
