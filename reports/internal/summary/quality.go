package summary

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jevprobe/probe/internal/confusion"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/jev"
)

// Quality is how good the answers to one question were. Its figures cover the
// answers that have a label, and its intervals count distinct cases.
type Quality struct {
	Key      string   `json:"-"`
	Type     jev.Type `json:"type"`
	Options  []string `json:"options"`
	Wording  string   `json:"wording,omitempty"`
	Pooled   int      `json:"pooled_questions,omitempty"` // how many it stands for, if it is a pool
	Answered int64    `json:"answered"`                   // with a label or without
	Scored   int64    `json:"scored"`
	Cases    int64    `json:"cases"` // distinct ones among the scored
	Wrong    int64    `json:"wrong"`
	Ties     int64    `json:"ties"`           // the pick was no more probable than another option
	Zeros    int64    `json:"zeros_on_label"` // the label was given no probability at all

	Accuracy         Figure   `json:"accuracy"`
	AccuracyInterval Interval `json:"accuracy_interval"`
	Baseline         Figure   `json:"baseline"` // the accuracy of always guessing BaselineLabel
	BaselineLabel    string   `json:"baseline_label"`
	Brier            Figure   `json:"brier"` // of a score, the ranked probability score
	BrierInterval    Interval `json:"brier_interval"`
	LogLoss          Figure   `json:"log_loss"`
	LogLossInterval  Interval `json:"log_loss_interval"`
	MAE              Figure   `json:"mae"` // of a score: how far its mean level is from the label
	MAEInterval      Interval `json:"mae_interval"`
	WithinOne        Estimate `json:"within_one"` // of a score: the picks at most one level from the label

	ECE         Figure   `json:"ece"`
	ECEInterval Interval `json:"ece_interval"` // of the true ECE
	ECEFloor    Figure   `json:"ece_floor"`    // the mean ECE of a calibrated model on this sample
	ECELimit    Figure   `json:"ece_limit"`    // it stays under this on all questions in 95% of runs
	ECEExcess   Figure   `json:"ece_excess"`   // ECE less ECELimit
	Confidence  Figure   `json:"mean_top_probability"`

	Calibrated  stats.Verdict  `json:"calibrated"`
	Verdict     stats.Standing `json:"verdict"`                // the same, with the direction of a no
	CasesNeeded int64          `json:"cases_needed,omitempty"` // about so many in all would settle a verdict of too few

	Temperature        Figure `json:"temperature"`          // that would correct them; above 1 softens
	TemperatureAtLeast bool   `json:"temperature_at_least"` // Temperature is a lower bound
	Saturated          Figure `json:"saturated"`            // the share of answers with a probability of exactly 1

	FirstTry     Estimate `json:"first_try_accuracy"`
	Retried      Estimate `json:"retried_accuracy"`
	RetriesShift bool     `json:"retries_differ"` // those two intervals do not meet

	Bins      []Bin       `json:"bins"`            // ten; none when nothing was scored
	Confusion []Confusion `json:"confusion"`       // the cells that are not empty, by label and then pick
	Worst     []Mistake   `json:"confident_wrong"` // most confident first
	ByOption  []Option    `json:"by_option"`       // those that were a label or a pick

	threshold.Advice

	Order  int      `json:"-"` // among the scenario's questions
	Excess Estimate `json:"-"` // ECEExcess, with bounds for a gate
}

// A Bin is one step of the reliability diagram: the answers whose probability
// is in [From, To). That is P(true) for a boolean, and else the top probability.
type Bin struct {
	From     float64  `json:"from"`
	To       float64  `json:"to"`
	Count    int64    `json:"count"`
	Stated   Figure   `json:"stated"`   // their mean probability
	Observed Estimate `json:"observed"` // how often a boolean's label was true, or else the pick right
}

// A Confusion counts the answers that have one label and one pick. Both index Quality.Options.
type Confusion struct {
	Label int   `json:"label"`
	Pick  int   `json:"pick"`
	Count int64 `json:"count"`
}

// A Mistake is a case that was answered wrongly.
type Mistake struct {
	Case        string `json:"case"` // its id, or else its number
	Label       string `json:"label"`
	Pick        string `json:"pick"`
	Probability Figure `json:"probability"` // of the pick

	Number int64  `json:"-"` // of its input, from 1
	State  string `json:"-"` // its JSON, once ShowStates has given it
}

// ShowStates gives each mistake the state that has its number. Only the page shows them.
func (s *Summary) ShowStates(state func(number int64) string) {
	for _, q := range s.Quality {
		for i, m := range q.Worst {
			q.Worst[i].State = state(m.Number)
		}
	}
}

// An Option is how well one option was told from the rest.
type Option = confusion.Option

// Questions lists the questions that have scored answers, the least accurate first.
func (s *Summary) Questions() []*Quality {
	scored := slices.DeleteFunc(slices.Collect(maps.Values(s.Quality)), func(q *Quality) bool { return q.Scored == 0 })
	slices.SortFunc(scored, func(a, b *Quality) int {
		return cmp.Or(cmp.Compare(a.Accuracy, b.Accuracy), cmp.Compare(a.Order, b.Order), cmp.Compare(a.Key, b.Key))
	})
	return scored
}
