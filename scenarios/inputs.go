package scenarios

import (
	"strconv"

	"github.com/jevprobe/probe/jev"
)

// inputs are what iterations run on: generated without end, or listed.
type inputs interface {
	// at returns the nth input, cycling if there are fewer.
	at(n int64) input
	// label is the right answer to q, under that key, for an input.
	label(in *input, key string, q *jev.Question) int
	// truth is the right answer to q about a state that is one of the inputs.
	truth(state jev.State, q *jev.Question) int
	// mostTokens is the size of the largest state and of the largest case's questions.
	mostTokens() (state, questions int)
	// samples yields the JSON of enough inputs to show every member that any has.
	samples(yield func(string) bool)
}

// An input is what one iteration runs on.
type input struct {
	number      int64 // among the inputs, from 0
	id          string
	json        string
	state       jev.State // empty if the input cannot be a state
	stateNumber int       // as in record.Call
	itemNumber  int       // likewise
	digest      uint64    // likewise
	questions   jev.Questions
	labels      []int
}

// key is a decision's default key.
func (in *input) key() string {
	if in.id != "" {
		return in.id
	}
	return strconv.FormatInt(in.number, 10)
}
