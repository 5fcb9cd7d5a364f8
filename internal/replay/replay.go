// Package replay applies a decision's clauses again to the answers in a
// journal, under other thresholds, and scores those answers against labels. It makes no call.
package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/jevprobe/probe/internal/document"
	"github.com/jevprobe/probe/internal/journal"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

// Options say what to replay.
type Options struct {
	Journal  string            // the file
	Scenario scenarios.Options // holds the decision
	Node     string            // the decision's id; empty for the scenario's first

	// Enter and Exit replace the thresholds of the clause for Outcome, which
	// may be empty if only one has any. An exit that equalled enter follows it.
	Outcome     string
	Enter, Exit *float64

	Labels   string // a file of truths, for a calibration
	Question string // what they are about; empty for the one question that they fit
	Option   string // of a choice or a score, the one whose probability is judged
}

// Run reads the journal once. Its memory grows with the keys, the labels and the changes.
func Run(o Options) (*Result, error) {
	r, err := newReplayer(&o)
	if err != nil {
		return nil, err
	}
	c, warnings, err := newCalibrator(&o, r.own.policy)
	if err != nil {
		return nil, err
	}
	others := map[string]bool{}
	cut, err := journal.Read(o.Journal, func(line int, record *journal.Record) error {
		if record.Node != r.result.Node {
			others[record.Node] = true
			return nil
		}
		answers, err := jev.ParseAnswers(r.own.policy.Questions, record.Answers)
		if err != nil {
			return err
		}
		c.add(record.ID, answers)
		return r.add(line, record, answers)
	})
	switch {
	case err != nil:
		return nil, err
	case r.result.N == 0 && r.unusable != nil:
		return nil, r.unusable
	case r.result.N == 0 && len(others) == 0:
		return nil, textfile.Errorf(o.Journal, 0, "the journal is empty")
	case r.result.N == 0:
		return nil, textfile.Errorf(o.Journal, 0, "no record is of the decision %q; for --node, %s", r.result.Node, document.Suggest(r.result.Node, slices.Sorted(maps.Keys(others))))
	}
	r.result.Warnings = append(r.result.Warnings, slices.Concat(cut, warnings, r.warnings())...)
	if r.result.Calibration, err = c.result(); err != nil {
		return nil, err
	}
	return r.result, nil
}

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
	policy *scenarios.Policy
	last   map[string]string
}

func newReplayer(o *Options) (*replayer, error) {
	s, err := scenarios.Load(o.Scenario)
	if err != nil {
		return nil, err
	}
	name := o.Node
	if all := s.Policies(); len(all) > 0 {
		name = cmp.Or(name, all[0].Name)
	}
	own, err := s.Policy(name)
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

func (o *Options) override(p *scenarios.Policy) (*scenarios.Policy, error) {
	if o.Enter == nil && o.Exit == nil {
		if o.Outcome != "" {
			return nil, errors.New("--outcome needs --enter or --exit")
		}
		return p, nil
	}
	outcomes, outcome := withThresholds(p), o.Outcome
	switch {
	case len(outcomes) == 0:
		return nil, fmt.Errorf("--enter and --exit do not apply: no clause of the decision %q has thresholds", p.Name)
	case outcome == "" && len(outcomes) == 1:
		outcome = outcomes[0]
	case !slices.Contains(outcomes, outcome):
		return nil, fmt.Errorf("--outcome must say whose thresholds to change in the decision %q; %s", p.Name, document.Suggest(outcome, outcomes))
	}
	changed, err := p.With(outcome, o.Enter, o.Exit)
	if err != nil {
		if _, other := p.With(outcome, o.Enter, o.Enter); o.Exit == nil && other == nil {
			err = fmt.Errorf("%w; give --exit too, at %v or less", err, *o.Enter)
		}
		return nil, fmt.Errorf("--enter and --exit: %w", err)
	}
	return changed, nil
}

func withThresholds(p *scenarios.Policy) []string {
	return slices.DeleteFunc(slices.Clone(p.Outcomes), func(outcome string) bool {
		_, _, ok := p.Thresholds(outcome)
		return !ok
	})
}

func (r *replayer) add(line int, record *journal.Record, answers []jev.Answer) error {
	if i := slices.IndexFunc(answers, func(a jev.Answer) bool { return a.Invalid != "" }); i >= 0 {
		if r.result.Skipped++; r.unusable == nil {
			r.unusable = textfile.Errorf(r.journal, line, "the scenario's question %q has no usable answer here: %s", r.own.policy.Questions[i].ID, answers[i].Invalid)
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
	if err = cmp.Or(ownErr, err); err != nil {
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
	if r.result.N++; outcome != record.Outcome {
		r.result.Changed++
		r.result.Changes = append(r.result.Changes, Change{Line: line, ID: record.ID, Time: record.Time, Key: record.Key, Recorded: record.Outcome, Outcome: outcome, Via: via})
	}
	return nil
}

func (t *track) step(key string, answers []jev.Answer) (string, scenarios.Via, error) {
	outcome, via, err := t.policy.Apply(answers, t.last[key])
	if errors.Is(err, scenarios.ErrNoOutcome) {
		return NoOutcome, "", nil
	}
	t.last[key] = outcome
	return outcome, via, err
}

func (r *replayer) warnings() (warnings []string) {
	n := r.result.N
	if r.unusable != nil {
		warnings = append(warnings, fmt.Sprintf("%d of %d records were skipped. The first is %v", r.result.Skipped, n+r.result.Skipped, r.unusable))
	}
	if r.reworded > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of %d records answer questions that are not the scenario's, word for word", r.reworded, n))
	}
	if r.differ > 0 && r.other.policy != r.own.policy {
		warnings = append(warnings, fmt.Sprintf("%d of %d outcomes differ from the journal's even under the scenario's own thresholds", r.differ, n))
	}
	return warnings
}
