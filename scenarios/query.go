package scenarios

import (
	"slices"

	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/luck"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios/internal/script"
	"github.com/jevprobe/probe/scenarios/internal/value"
)

// A query is a call that a node may make.
type query struct {
	node      *node
	tier      string
	questions jev.Questions   // nil for the case's
	keys      []string        // each question's name in the record
	state     *script.Program // nil for the node's input
	model     string
	spare     int
	alone     bool
	// labelled is false where the input's labels are about something else, or would be scored twice.
	labelled bool
	shares   bool // another query asks one of its questions
}

// query adds a call to n. at is where its questions are written.
func (c *compiler) query(n *node, questions jev.Questions, model string, at ...string) *query {
	for _, q := range questions {
		if q.Question == nil {
			c.fail(n, at, "the question %q is missing", q.ID)
		}
	}
	if id, ok := repeated(ids(questions)); ok {
		c.fail(n, at, "two of its questions have the id %q", id)
	}
	q := &query{node: n, questions: slices.Clone(questions), model: model, labelled: !c.inWalk && !c.inCopy}
	n.queries, c.queries = append(n.queries, q), append(c.queries, q)
	return q
}

// nameQuestions gives each question the shortest name that no different
// question has: its id, else with its node's id, else with its node's path.
func (c *compiler) nameQuestions() {
	names := func(q *query, id string) []string {
		tail := "." + id
		if q.tier != "" {
			tail = "." + q.tier + tail
		}
		return []string{id, q.node.ID + tail, q.node.Path + tail}
	}
	owner, shared := map[string]uint64{}, map[string]bool{}
	for _, q := range c.queries {
		for _, named := range q.questions {
			for _, name := range names(q, named.ID) {
				if digest, ok := owner[name]; ok && digest != named.Digest {
					shared[name] = true
				}
				owner[name] = named.Digest
			}
		}
	}
	asker := map[string]*query{}
	for _, q := range c.queries {
		for _, named := range q.questions {
			candidates := names(q, named.ID)
			for len(candidates) > 1 && shared[candidates[0]] {
				candidates = candidates[1:]
			}
			key := c.keyPrefix + candidates[0]
			q.keys = append(q.keys, key)
			first := asker[key]
			if first != nil {
				first.shares, q.shares = true, true
			} else {
				asker[key] = q
				c.asked = append(c.asked, jev.Named{ID: key, Question: named.Question})
			}
		}
	}
}

// ask makes the call of q about the state that it names.
func (f *frame) ask(q *query) {
	if state, ok := f.state(q.state); ok {
		f.askAbout(q, state.State)
	}
}

// state is what p makes of the frame's input, or the input itself. If there is none, the frame has failed.
func (f *frame) state(p *script.Program) (*value.Raw, bool) {
	v := f.input
	if p != nil {
		var ok bool
		v, ok = f.run(p)
		if !ok {
			return nil, false
		}
	}
	state, err := value.AsState(v)
	if err == nil && state != &f.it.raw {
		err = f.Hold(len(state.State.JSON))
	}
	if err != nil {
		f.fail(ending.BadState, err.Error())
	}
	return state, err == nil
}

func (f *frame) askAbout(q *query, state jev.State) {
	it, p := f.it, f.newCall()
	p.Call = dispatch.Call{
		Iteration: it.id, Node: f.node.Path, Case: it.input.ID, Due: it.due,
		StateNumber: it.input.StateNumber, ItemNumber: it.input.ItemNumber, Digest: it.input.Digest,
		State: state, Questions: q.questions, Model: q.model, Keys: q.keys, Spare: q.spare, Alone: q.alone,
		Luck: uint64(f.luck().For(q.tier)), Done: p.Done,
	}
	if !it.opening {
		p.Due = it.runner.loop.Due()
	}
	if q.questions == nil {
		p.Questions = it.input.Questions
	}
	if q.labelled {
		p.Labels = it.runner.scenario.labels.Of(&it.input, &p.Call, p.labels[:0])
		if q.shares && it.input.StateNumber == 0 {
			p.unlabelRepeats()
		}
	}
	if f.span != nil {
		f.span.Calls = append(f.span.Calls, Call{Start: f.now(), Tier: q.tier, State: state, Questions: p.Questions})
	}
	it.runner.client.Ask(&p.Call)
}

func (f *frame) called(r *dispatch.Result) {
	if f.span != nil {
		f.span.Calls[len(f.span.Calls)-1].Result = r
	}
	if !r.OK {
		f.it.end(f, record.Failed, r.Cause, "")
		return
	}
	own := len(r.Answers) - f.call.Spare
	f.call.answers = value.Answers{Questions: f.call.Questions[:own], Answers: r.Answers[:own]}
	f.keepAnswers(&f.call.answers)
	f.node.answered(f, r)
}

func (f *frame) keepAnswers(answers any) {
	if f.node.keepAnswers {
		f.it.answers.keep(f.node.ID, answers)
	}
}

func (f *frame) luck() luck.Key { return f.it.luck.With(f.node.luck ^ f.salt) }
