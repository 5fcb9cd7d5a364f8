package replay

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/harness/internal/output/journal"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

// NoOutcome stands for the outcome where no clause is active and there is no else.
const NoOutcome = "(none)"

// A replayer follows a journal under the new thresholds and, as a check, under the scenario's own.
type replayer struct {
	journal       string
	own, other    track
	recorded      map[string]string // each key's last outcome in the journal
	questionsHash string
	result        *Result

	unusable         error // of the first record that was skipped
	reworded, differ int64
}

// A track is one policy and what it remembers.
type track struct {
	policy *policy.Policy
	last   map[string]string
}

func newReplayer(o *Options) (*replayer, error) {
	s, err := scenarios.Load(o.Scenario)
	if err != nil {
		return nil, err
	}
	own, err := s.Policy(o.Node)
	if err != nil {
		return nil, err
	}
	other, err := o.override(own)
	if err != nil {
		return nil, err
	}
	r := &replayer{
		journal: o.Journal, recorded: map[string]string{}, result: newResult(own, other),
		own: track{own, map[string]string{}}, other: track{other, map[string]string{}},
	}
	r.questionsHash, err = journal.HashQuestions(own.Questions)
	return r, err
}

func (r *replayer) add(line int, record *journal.Record, answers []jev.Answer) error {
	i := slices.IndexFunc(answers, func(a jev.Answer) bool { return a.Invalid != "" })
	if i >= 0 {
		r.result.Skipped++
		if r.unusable == nil {
			r.unusable = textfile.Errorf(r.journal, line, "the scenario's question %q has no usable answer here: %s",
				r.own.policy.Questions[i].ID, answers[i].Invalid)
		}
		return nil
	}
	// A key starts from its first record's previous. In probe's records, one that is not the
	// key's last outcome shows that it started again: in a new run, a walk, or after an eviction.
	last, seen := r.recorded[record.Key]
	if !seen || record.RunID != "" && record.Previous != last {
		last, r.own.last[record.Key], r.other.last[record.Key] = record.Previous, record.Previous, record.Previous
	}
	r.recorded[record.Key] = record.Outcome

	previous := r.other.last[record.Key]
	unchanged, _, ownErr := r.own.step(record.Key, answers)
	outcome, via, err := r.other.step(record.Key, answers)
	if err := cmp.Or(ownErr, err); err != nil {
		return err
	}
	if unchanged != record.Outcome {
		r.differ++
	}
	if record.QuestionsHash != "" && record.QuestionsHash != r.questionsHash {
		r.reworded++
	}
	r.result.Recorded.add(record.Outcome, last)
	r.result.add(outcome, previous)
	r.result.N++
	if outcome != record.Outcome {
		r.result.Changed++
		r.result.Changes = append(r.result.Changes, Change{Line: line, ID: record.ID, Time: record.Time, Key: record.Key,
			Recorded: record.Outcome, Outcome: outcome, Via: via})
	}
	return nil
}

func (t *track) step(key string, answers []jev.Answer) (string, policy.Via, error) {
	outcome, via, err := t.policy.Apply(answers, t.last[key])
	if errors.Is(err, policy.ErrNoOutcome) {
		return NoOutcome, "", nil
	}
	t.last[key] = outcome
	return outcome, via, err
}

func (r *replayer) warnings() (warnings []string) {
	n := r.result.N
	if r.unusable != nil {
		warnings = append(warnings, fmt.Sprintf("%d of %d records were skipped. The first is %v", r.result.Skipped,
			n+r.result.Skipped, r.unusable))
	}
	if r.reworded > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of %d records answer questions that are not the scenario's, "+
			"word for word", r.reworded, n))
	}
	if r.differ > 0 && r.other.policy != r.own.policy {
		warnings = append(warnings, fmt.Sprintf("%d of %d outcomes differ from the journal's even under the scenario's "+
			"own thresholds", r.differ, n))
	}
	return warnings
}
