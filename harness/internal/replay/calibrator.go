package replay

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/jevprobe/probe/harness/internal/output/journal"
	"github.com/jevprobe/probe/internal/confusion"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/present"
	"github.com/jevprobe/probe/internal/setting"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/internal/textfile"
	"github.com/jevprobe/probe/internal/threshold"
	"github.com/jevprobe/probe/jev"
)

// A calibrator scores answers against labels. A label names no question, so it
// tries each that is possible, and in the end wants exactly one that fits.
// Without labels it does nothing.
type calibrator struct {
	file, node string
	labels     map[string]journal.Label
	candidates []*candidate
	matched    int
	maxError   float64
}

type candidate struct {
	jev.Named
	index             int // among the decision's questions
	option            int // whose probability is judged; -1 if none was named
	brier             stats.Mean
	event, confidence stats.Reliability
	repeats           map[string]int64 // answers scored, by their state's hash
	fitted            int
	acting            threshold.Cases
	options           confusion.Counts
	misfit            error // of the first label that cannot be about this question
}

func newCalibrator(o *Options, p *policy.Policy) (c *calibrator, warnings []string, err error) {
	c = &calibrator{file: o.Labels, node: p.Name, maxError: o.MaxError}
	if err := threshold.CheckAllowance(o.MaxError); err != nil {
		return nil, nil, err
	}
	if o.Labels == "" {
		if o.Question+o.Option != "" {
			err = setting.Question.Errorf("and %s need %s", setting.Option, setting.Labels)
		} else if o.MaxError != 0 {
			err = setting.MaxError.Errorf("needs %s", setting.Labels)
		}
		return c, nil, err
	}
	var ids, options []string
	for i, q := range p.Questions {
		ids = append(ids, q.ID)
		if o.Question != "" && q.ID != o.Question {
			continue
		}
		option := 1 // true
		if q.Type != jev.Boolean {
			option, options = q.Option(o.Option), append(options, q.Options...)
		}
		if o.Option == "" || q.Type != jev.Boolean && option >= 0 {
			c.candidates = append(c.candidates, &candidate{
				Named: q, index: i, option: option, repeats: map[string]int64{},
				acting:  threshold.Cases{Question: q.ID, Type: q.Type, Options: q.Options},
				options: make(confusion.Counts, len(q.Options)),
			})
		}
	}
	switch {
	case o.Question != "" && !slices.Contains(ids, o.Question):
		return nil, nil, setting.Question.Wrap(
			fmt.Errorf("the decision %q does not ask %q; %s", p.Name, o.Question, present.Suggest(o.Question, ids)))
	case c.candidates == nil && options == nil:
		return nil, nil, setting.Option.Errorf("does not apply to a boolean question")
	case c.candidates == nil:
		return nil, nil, setting.Option.Wrap(fmt.Errorf("there is no option %q; %s", o.Option,
			present.Suggest(o.Option, options)))
	}
	c.labels, warnings, err = journal.ReadLabels(o.Labels)
	return c, warnings, err
}

func (c *calibrator) add(record *journal.Record, answers []jev.Answer) {
	label, ok := c.labels[record.ID]
	if !ok {
		return
	}
	c.matched++
	for _, q := range c.candidates {
		truth, err := label.Option(q.Question)
		if err != nil {
			q.misfit = cmp.Or(q.misfit, textfile.Errorf(c.file, label.Line, "for the question %q, %w", q.ID, err))
			continue
		}
		q.fitted++
		a := &answers[q.index]
		unstated := q.Type != jev.Boolean && len(a.Probabilities) == 0
		if a.Invalid == "" && !unstated {
			q.score(record, a, truth)
		}
	}
}

func (q *candidate) score(record *journal.Record, a *jev.Answer, truth int) {
	state := cmp.Or(record.StateHash, record.Key, record.ID)
	before := q.repeats[state]
	q.repeats[state]++
	p, quantity := a.Value, a.Value
	if q.Type != jev.Boolean {
		p, quantity = a.Probabilities[max(q.option, 0)], a.Confidence
	}
	happened, label := truth == q.option, 0
	if happened {
		label = 1
	}
	q.brier.Add(stats.Brier([]float64{1 - p, p}, label) / 2)
	q.event.Add(p, happened, before)
	q.confidence.Add(max(p, 1-p), p >= 0.5 == happened, before)
	q.options.Add(truth, a.Pick, before == 0)
	if before == 0 {
		q.acting.Add(quantity, truth, a.Pick != truth)
	}
	q.acting.MadeUp = q.acting.MadeUp || record.Provider == "mock"
}

// conclude gives a result its calibration and thresholds. A threshold needs no option, and a calibration does.
func (c *calibrator) conclude(r *Result) error {
	if c.file == "" {
		return nil
	}
	q, err := c.question()
	if err != nil {
		return err
	}
	q.acting.Answered = float64(q.event.From(0).N) / float64(q.fitted)
	r.MaxError, r.Advice = c.maxError, q.acting.Advise(c.maxError)
	r.ByOption = q.options.Options(q.Options)
	if q.option < 0 {
		return nil
	}
	r.Calibration = q.calibration()
	if q.Type != jev.Boolean {
		r.Calibration.Option = q.Options[q.option]
	}
	return nil
}

// question is the one that the labels are about.
func (c *calibrator) question() (*candidate, error) {
	var fitting []string
	for _, q := range c.candidates {
		if q.misfit == nil {
			fitting = append(fitting, q.ID)
		}
	}
	q := slices.MaxFunc(c.candidates, func(a, b *candidate) int { return a.fitted - b.fitted })
	switch {
	case c.matched == 0:
		return nil, textfile.Errorf(c.file, 0, "no label has the id of one of the journal's records of %q", c.node)
	case q.misfit != nil:
		return nil, q.misfit
	case len(fitting) > 1:
		return nil, setting.Question.Errorf("must say what the labels are about; %s", present.Suggest("", fitting))
	case q.option < 0 && c.maxError == 0:
		return nil, setting.Option.Errorf("must say whose probability to judge in the %s %q; %s", q.Type, q.ID,
			present.Suggest("", q.Options))
	case len(q.repeats) == 0:
		return nil, textfile.Errorf(c.file, 0, "no record that has a label has a usable answer to %q", q.ID)
	}
	return q, nil
}
