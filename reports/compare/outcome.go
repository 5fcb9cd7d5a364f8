package compare

import (
	"reflect"
	"slices"

	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/reports/internal/evidence"
	"github.com/jevprobe/probe/reports/internal/gate"
	"github.com/jevprobe/probe/reports/internal/summary"
)

// An Outcome is a variant's figures, and its verdict against a baseline.
type Outcome struct {
	Verdict Judgement `json:"verdict"`
	// DecidedBy is success, answers or metrics, unless the verdict is that none surely differs.
	DecidedBy aspect `json:"decided_by,omitempty"`
	// RoundsToSettle and CasesToSettle are about how many in all would settle an inconclusive verdict.
	RoundsToSettle int                 `json:"rounds_to_settle,omitempty"`
	CasesToSettle  int                 `json:"cases_to_settle,omitempty"`
	Changes        []Change            `json:"changes"`
	Answers        map[string]*Answers `json:"answers"` // by question, where there are labels
	// Overall is set where there are several such questions, and one's accuracy is in doubt.
	Overall *overall `json:"over_all_questions,omitempty"`
	// Meets is set when every requirement holds. The summary has each one's result.
	Meets   bool             `json:"meets_requirements"`
	Summary *reports.Summary `json:"summary"` // of all rounds as one run

	answers    Judgement // on all of them together
	unlabelled *Drift
	sameAsking bool
	bySurvey   bool // as in a Change
}

// Change finds a metric by its name. It is the zero Change if the comparison does not show it.
func (o *Outcome) Change(metric string) Change {
	i := slices.IndexFunc(o.Changes, func(c Change) bool { return c.Metric == metric })
	if i >= 0 {
		return o.Changes[i]
	}
	return Change{}
}

// Cost is that of 1,000 calls, or of 1,000 iterations where the variants differ in how many calls they make.
func (o *Outcome) Cost() Change { return o.Changes[costColumn] }

// mayMeet reports whether only an extrapolation meets the requirements, so that nobody can tell.
func (o *Outcome) mayMeet() bool {
	missed := func(g summary.GateResult) bool { return !g.Met }
	return !o.Meets && o.Summary.Unfounded && !slices.ContainsFunc(o.Summary.Gates, missed)
}

// A pairing sets a variant's evidence against a baseline's.
type pairing struct {
	rules
	base, other *Series
	cases       *evidence.Cases
	repeat      *Series // the baseline's; where it is nil, answers without labels are not judged
}

func newPairing(r rules, base, other *Series) *pairing {
	return &pairing{rules: r, base: base, other: other, cases: r.paired.Pair(base, other, r.sameList)}
}

// verdict is the one decision between two variants. It fills in only what that takes.
func (p *pairing) verdict() Outcome {
	o := Outcome{Answers: map[string]*Answers{}, sameAsking: p.sameAsking()}
	var answers, metrics []Judgement
	for _, question := range p.questions {
		o.Answers[question] = p.answersTo(question)
		answers = append(answers, o.Answers[question].Verdict)
	}
	o.Overall = p.overall(o.Answers)
	if o.Overall.differs() {
		answers = append(answers, o.Overall.Verdict)
	}
	if p.repeat != nil {
		o.unlabelled = p.drift(true)
		answers = append(answers, p.judgeUnlabelled(o.unlabelled))
	}
	for _, m := range p.by {
		metrics = append(metrics, p.change(m).Verdict)
	}
	o.answers = combine(answers...)
	o.Verdict, o.DecidedBy = decide(p.change(success).Verdict, o.answers, combine(metrics...))
	return o
}

// outcome is the verdict with all its figures.
func (p *pairing) outcome(gates []gate.Gate) Outcome {
	o := p.verdict()
	o.Meets, o.Summary = p.other.Check(gates), p.other.Summary()
	for _, m := range p.shown {
		o.Changes = append(o.Changes, p.change(m))
	}
	for _, a := range o.Answers {
		a.Fixed, a.Broken = a.right.Flipped()
	}
	if p.base == p.other {
		o.markBaseline()
	}
	if o.Verdict == Inconclusive {
		for _, m := range append([]gate.Metric{success}, p.by...) {
			o.settle(o.Change(m.Name))
		}
	}
	if o.answers == Inconclusive && o.Verdict != Baseline {
		for _, a := range o.Answers {
			o.settle(a.accuracy)
			o.settle(a.brier)
		}
		if o.unlabelled != nil {
			o.CasesToSettle = max(o.CasesToSettle, o.unlabelled.casesToSettle)
		}
	}
	return o
}

// settle raises the rounds and cases that are asked for to what a change needs.
func (o *Outcome) settle(c Change) {
	if c.Verdict == Inconclusive && c.bySurvey {
		o.bySurvey = true
	} else if c.Verdict == Inconclusive {
		o.RoundsToSettle, o.CasesToSettle = max(o.RoundsToSettle, c.rounds()), max(o.CasesToSettle, c.cases())
	}
}

func (o *Outcome) markBaseline() {
	o.Verdict, o.DecidedBy, o.Overall = Baseline, "", nil
	for i := range o.Changes {
		c := &o.Changes[i]
		c.Change, c.Verdict, c.FiniteOnly = unknown, Baseline, false
	}
	for _, a := range o.Answers {
		a.AccuracyChange, a.BrierChange, a.Verdict = unknown, unknown, Baseline
	}
}

// sameAsking reports whether both sides put the same cases and questions to the same model.
func (p *pairing) sameAsking() bool {
	a, b := p.base.Run(), p.other.Run()
	return a.Scenario.Inputs == b.Scenario.Inputs && a.Target.Model == b.Target.Model && a.Target.Name == b.Target.Name
}

// twins reports whether both sides are the same simulation, which has no luck to allow for.
func (p *pairing) twins() bool {
	a, b := p.base.Run(), p.other.Run()
	a.Program, a.Started, a.Require = b.Program, b.Started, b.Require
	return a.Simulated && reflect.DeepEqual(a, b)
}
