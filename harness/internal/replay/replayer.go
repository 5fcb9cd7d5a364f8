package replay

import (
	"cmp"
	"errors"
	"slices"

	"github.com/jevprobe/probe/harness/internal/output/journal"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

// NoOutcome stands for the outcome where no clause is active and there is no else.
const NoOutcome = "(none)"

// A replayer follows a journal under the new thresholds and, as a check, under the scenario's own.
type replayer struct {
	journal       string
	own, other    *policy.Policy
	last          map[string]outcomes // by key
	questionsHash string
	result        *Result

	unusable         error // of the first record that was skipped
	reworded, differ int64
}

// outcomes are a key's in the journal, and under the two policies.
type outcomes struct{ recorded, own, other string }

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
	r := &replayer{journal: o.Journal, own: own, other: other, last: map[string]outcomes{}, result: newResult(own, other)}
	r.questionsHash, err = journal.HashQuestions(own.Questions)
	return r, err
}

func (r *replayer) add(line int, record *journal.Record, answers []jev.Answer) error {
	i := slices.IndexFunc(answers, func(a jev.Answer) bool { return a.Invalid != "" })
	if i >= 0 {
		r.result.Skipped++
		if r.unusable == nil {
			r.unusable = textfile.Errorf(r.journal, line, "the scenario's question %q has no usable answer here: %s",
				r.own.Questions[i].ID, answers[i].Invalid)
		}
		return nil
	}
	// A key starts from its first record's previous. In probe's records, one that is not the
	// key's last outcome shows that it started again: in a new run, a walk, or after an eviction.
	last, seen := r.last[record.Key]
	if !seen || record.RunID != "" && record.Previous != last.recorded {
		last = outcomes{record.Previous, record.Previous, record.Previous}
	}
	next := outcomes{record.Outcome, last.own, last.other}
	unchanged, _, ownErr := step(r.own, answers, &next.own)
	outcome, via, err := step(r.other, answers, &next.other)
	r.last[record.Key] = next
	if err := cmp.Or(ownErr, err); err != nil {
		return err
	}
	if unchanged != record.Outcome {
		r.differ++
	}
	if record.QuestionsHash != "" && record.QuestionsHash != r.questionsHash {
		r.reworded++
	}
	r.result.Recorded.add(record.Outcome, last.recorded)
	r.result.add(outcome, last.other)
	r.result.N++
	if outcome != record.Outcome {
		r.result.Changed++
		r.result.Changes = append(r.result.Changes, Change{Line: line, ID: record.ID, Time: record.Time, Key: record.Key,
			Recorded: record.Outcome, Outcome: outcome, Via: via})
	}
	return nil
}

// step applies p to a key whose last outcome it updates.
func step(p *policy.Policy, answers []jev.Answer, last *string) (string, policy.Via, error) {
	outcome, via, err := p.Apply(answers, *last)
	if errors.Is(err, policy.ErrNoOutcome) {
		return NoOutcome, "", nil
	}
	*last = outcome
	return outcome, via, err
}

func (r *replayer) warnings() (warnings present.Phrases) {
	n, skipped := r.result.N, r.result.Skipped
	warnings.AddIf(skipped > 0, "%d of %d records were skipped. The first is %v", skipped, n+skipped, r.unusable)
	warnings.AddIf(r.reworded > 0, "%d of %d records answer questions that are not the scenario's, word for word",
		r.reworded, n)
	warnings.AddIf(r.differ > 0 && r.other != r.own,
		"%d of %d outcomes differ from the journal's even under the scenario's own thresholds", r.differ, n)
	return warnings
}
