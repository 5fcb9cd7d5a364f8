package replay

import (
	"github.com/jevprobe/probe/internal/confusion"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/threshold"
)

// A Result is what a replay found.
type Result struct {
	Node    string   `json:"node"`
	Clauses []Clause `json:"clauses"`
	N       int64    `json:"n"`       // records replayed
	Skipped int64    `json:"skipped"` // records without a usable answer to each question
	Changed int64    `json:"changed"`
	Tally
	Recorded    Tally        `json:"recorded"`
	Changes     []Change     `json:"changes"`
	Calibration *Calibration `json:"calibration,omitempty"`
	Warnings    []string     `json:"warnings"`

	ByOption []confusion.Option `json:"by_option,omitempty"`

	MaxError         float64 `json:"max_error,omitempty"`
	threshold.Advice         // on the question that the labels are about
}

// A Clause is the thresholds under which an outcome was replayed, and the scenario's own.
type Clause struct {
	Outcome string `json:"outcome"`
	Thresholds
	Scenario Thresholds `json:"scenario"`
}

// Thresholds are where a clause enters, and down to where it holds.
type Thresholds struct {
	Enter float64 `json:"enter"`
	Exit  float64 `json:"exit"`
}

// A Tally counts outcomes, and those of them that differ from their key's last.
type Tally struct {
	Outcomes map[string]int64 `json:"outcomes"`
	Flaps    int64            `json:"flaps"`
}

func (t *Tally) add(outcome, previous string) {
	t.Outcomes[outcome]++
	if previous != "" && previous != outcome && outcome != NoOutcome {
		t.Flaps++
	}
}

// A Change is a record whose outcome came out otherwise.
type Change struct {
	Line     int        `json:"line"`
	ID       string     `json:"id,omitempty"`
	Time     string     `json:"t"`
	Key      string     `json:"key"`
	Recorded string     `json:"recorded"`
	Outcome  string     `json:"outcome"`
	Via      policy.Via `json:"via,omitempty"`
}

func newResult(own, other *policy.Policy) *Result {
	r := &Result{
		Node: own.Name, Clauses: []Clause{}, Changes: []Change{}, Warnings: []string{},
		Tally: Tally{Outcomes: map[string]int64{}}, Recorded: Tally{Outcomes: map[string]int64{}},
	}
	for _, outcome := range withThresholds(own) {
		c := Clause{Outcome: outcome}
		c.Enter, c.Exit, _ = other.Thresholds(outcome)
		c.Scenario.Enter, c.Scenario.Exit, _ = own.Thresholds(outcome)
		r.Clauses = append(r.Clauses, c)
	}
	return r
}
