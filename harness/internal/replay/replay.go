// Package replay applies a decision's clauses again to the answers in a
// journal, under other thresholds, and scores those answers against labels. It makes no call.
package replay

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jevprobe/probe/harness/internal/output/journal"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/internal/wire"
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

	Labels   string  // a file of truths, for a calibration
	Question string  // what they are about; empty for the one question that they fit
	Option   string  // of a choice or a score, the one whose probability is judged
	MaxError float64 // the share of errors that a threshold may allow; 0 for the usual ones
}

// Run reads the journal once. Its memory grows with the keys, the labels and the changes.
func Run(o Options) (*Result, error) {
	r, err := newReplayer(&o)
	if err != nil {
		return nil, err
	}
	c, warnings, err := newCalibrator(&o, r.own)
	if err != nil {
		return nil, err
	}
	others := map[string]bool{}
	cut, err := journal.Read(o.Journal, func(line int, record *journal.Record) error {
		if record.Node != r.result.Node {
			others[record.Node] = true
			return nil
		}
		answers, err := wire.ParseAnswers(r.own.Questions, record.Answers)
		if err != nil {
			return err
		}
		c.add(record, answers)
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
		return nil, textfile.Errorf(o.Journal, 0, "no record is of the decision %q; for %s, %s",
			r.result.Node, setting.Node, present.Suggest(r.result.Node, slices.Sorted(maps.Keys(others))))
	}
	r.result.Warnings = append(r.result.Warnings, slices.Concat(cut, warnings, []string(r.warnings()))...)
	if err := c.conclude(r.result); err != nil {
		return nil, err
	}
	return r.result, nil
}

func (o *Options) override(p *policy.Policy) (*policy.Policy, error) {
	if o.Enter == nil && o.Exit == nil {
		if o.Outcome != "" {
			return nil, setting.Outcome.Errorf("needs %s or %s", setting.Enter, setting.Exit)
		}
		return p, nil
	}
	outcomes, outcome := withThresholds(p), o.Outcome
	switch {
	case len(outcomes) == 0:
		return nil, setting.Enter.Errorf("and %s do not apply: no clause of the decision %q has thresholds", setting.Exit,
			p.Name)
	case outcome == "" && len(outcomes) == 1:
		outcome = outcomes[0]
	case !slices.Contains(outcomes, outcome):
		return nil, setting.Outcome.Errorf("must say whose thresholds to change in the decision %q; %s",
			p.Name, present.Suggest(outcome, outcomes))
	}
	changed, err := p.With(outcome, o.Enter, o.Exit)
	if err != nil {
		_, other := p.With(outcome, o.Enter, o.Enter)
		if o.Exit == nil && other == nil {
			err = fmt.Errorf("%w; give %s too, at %v or less", err, setting.Exit, *o.Enter)
		}
		return nil, setting.Enter.Errorf("and %s: %w", setting.Exit, err)
	}
	return changed, nil
}

func withThresholds(p *policy.Policy) []string {
	return slices.DeleteFunc(slices.Clone(p.Outcomes), func(outcome string) bool {
		_, _, ok := p.Thresholds(outcome)
		return !ok
	})
}
