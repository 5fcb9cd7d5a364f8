package scenarios

import (
	"cmp"
	"errors"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/slice"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// deciding is a decision's frame with its work, and afterwards its output.
type deciding struct {
	*frame
	policy *policy.Policy
	memory *memory // once it is this frame's turn for the key
	key    string
	state  *value.Raw
	above  *deciding // the decision that chose this one
	below  *deciding // the decision directly under it

	answers  []jev.Answer // its own, then those asked in advance
	model    string
	via      policy.Via
	previous string
}

func (d *decision) start(f *frame) {
	w, ok := f.work.(*deciding) // a parent may have prepared it
	if !ok {
		w = &deciding{above: f.decisionAbove()}
		f.work = w
	}
	w.frame, w.policy = f, d.policy
	switch {
	case d.key != nil:
		w.key, _, ok = f.text(d.key)
		if !ok {
			return
		}
	case w.key != "":
	case w.above != nil:
		w.key = w.above.key
	default:
		w.key = f.it.input.Key()
	}
	w.key = cmp.Or(w.key, "default")
	if d.fresh {
		w.proceed()
	} else {
		f.it.runner.memory(d).enqueue(w)
	}
}

func (f *frame) decisionAbove() *deciding {
	for f = f.parent; f != nil; f = f.parent {
		if w, ok := f.work.(*deciding); ok {
			return w
		}
	}
	return nil
}

// text runs code whose value is a name. If it is not ok, the frame has failed.
func (f *frame) text(p *script.Program) (text string, null, ok bool) {
	v, ok := f.run(p)
	if !ok {
		return "", false, false
	}
	filled, err := value.AppendText(nil, v)
	if err != nil {
		f.fail(ending.BadCode, err.Error())
	}
	return string(filled), value.IsNull(v), err == nil
}

// proceed goes on once no earlier decision for the key is open.
func (w *deciding) proceed() {
	q := w.node.decision.query
	var ok bool
	w.state, ok = w.frame.state(q.state)
	if !ok {
		return
	}
	if w.answers == nil {
		w.askAbout(q, w.state.State)
		return
	}
	for i, q := range w.policy.Questions {
		why := w.answers[i].Invalid
		if why != "" {
			w.fail(dispatch.CauseOf(&w.answers[i]), q.ID+": "+why)
			return
		}
	}
	if w.node.keepAnswers {
		w.keepAnswers(w.own())
	}
	w.decide(w.answers, w.model)
}

func (w *deciding) decide(answers []jev.Answer, model string) {
	w.answers, w.model = answers, model
	null, ok := true, true
	if w.node.decision.previous != nil {
		w.previous, null, ok = w.text(w.node.decision.previous)
	}
	if !ok {
		return
	}
	if null {
		w.previous = w.memory.recall(w.key)
	}
	var err error
	w.taken, w.via, err = w.policy.Apply(w.answers, w.previous)
	next := w.node.branch(w.taken)
	switch {
	case errors.Is(err, policy.ErrNoOutcome):
		w.fail(ending.NoOutcome, err.Error())
	case err != nil:
		w.fail(ending.BadCode, err.Error())
	case next == nil:
		w.conclude()
	case next.decision == nil:
		w.enter(next, w.state)
	default:
		w.below = w.prepareDecision(next, w.state, w)
		if next.decision.query.state != nil {
			w.below.input = w.input
		}
		if next.decision.to > 0 {
			w.below.answers, w.below.model = w.answers[next.decision.from:next.decision.to], w.model
		}
		w.below.begin(next.Edge)
	}
}

// prepareDecision adopts a frame for the decision n, in one allocation with its work.
func (f *frame) prepareDecision(n *node, input any, above *deciding) *deciding {
	both := &struct {
		frame
		work deciding
	}{}
	both.frame.work, both.work.above = &both.work, above
	both.work.frame = f.adopt(&both.frame, n, input)
	return &both.work
}

// conclude stores the outcome only now, so that a tree that fails is forgotten.
func (w *deciding) conclude() {
	f := w.frame
	w.memory.store(w.key, f.taken)
	f.flap = w.previous != "" && w.previous != f.taken
	if f.span != nil {
		f.span.Decided = &Decided{
			Key: w.key, State: w.state.State, Questions: w.policy.Questions, Answers: w.own().Answers, Model: w.model,
			Outcome: f.taken, Via: w.via, Previous: w.previous, Path: w.path(),
		}
		if w.above != nil {
			f.span.Decided.Parent = w.above.span
		}
	}
	f.finish(w)
}

func (w *deciding) own() *value.Answers {
	return &value.Answers{Questions: w.policy.Questions, Answers: w.answers[:len(w.policy.Questions)]}
}

func (w *deciding) path() (outcomes []string) {
	for ; w != nil; w = w.below {
		outcomes = append(outcomes, w.taken)
	}
	return outcomes
}

func (w *deciding) deepest() string {
	for w.below != nil {
		w = w.below
	}
	return w.taken
}

var decisionKeys = []string{"outcome", "path", "answers", "child"}

// Expand implements value.Lazy.
func (w *deciding) Expand() any {
	path := slice.Map(w.path(), func(outcome string) any { return outcome })
	o := &value.Object{Keys: decisionKeys[:3], Values: []any{w.deepest(), path, w.own()}}
	if w.first != nil {
		o.Keys, o.Values = decisionKeys, append(o.Values, w.first.output)
	}
	return o
}
