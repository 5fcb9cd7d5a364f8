package scenarios_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/cases"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/policy"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// decision asks the boolean id, and is "yes" from 0.8, holding down to 0.6, and else "no".
func decision(id string, yes scenarios.Node) *scenarios.Decision {
	return &scenarios.Decision{
		ID: id, Questions: booleans(id), Else: "no",
		When:     []scenarios.Clause{{Question: id, Enter: 0.8, Exit: new(0.6), Outcome: "yes"}},
		Branches: []scenarios.Branch{{Name: "yes", Node: yes}},
	}
}

// sayInTurn answers each attempt's booleans with the next of ps.
func (r *rig) sayInTurn(ps ...float64) {
	r.answer(func(jev.State, jev.Named) jev.Answer { return wire.BooleanAnswer(ps[len(r.sent)-1]) })
}

func decisions(r *rig) (lines []string) {
	for _, n := range r.nodes {
		if n.Taken != "" {
			lines = append(lines, fmt.Sprint(n.Iteration, " ", n.Path, " ", n.Taken, " flap=", n.Flap))
		}
	}
	return lines
}

func TestKeyIsTheCasesID(t *testing.T) {
	file := write(t, "c.jsonl", `{"id": "a", "state": "one"}`+"\n"+`{"id": "b", "state": "two"}`)
	r := newRig(t, scenarios.Options{Root: decision("hot", nil), Cases: cases.Options{Cases: file}})
	r.sayInTurn(0.9, 0.7, 0.7, 0.9, 0.5)
	equal(t, "decisions", decisions(r.run(5, time.Second)), []string{
		"0 $ yes flap=false", "1 $ no flap=false", "2 $ yes flap=false", "3 $ yes flap=true", "4 $ no flap=true",
	})
	equal(t, "key", r.traces[3].Spans[0].Decided.Key, "b")
}

func TestOneIDIsOneMemory(t *testing.T) {
	r := newRig(t, scenarios.Options{Root: parallel(decision("hot", nil), decision("hot", nil))})
	r.sayInTurn(0.9, 0.7)
	spans := r.once().Spans
	equal(t, "via", []policy.Via{spans[1].Decided.Via, spans[2].Decided.Via}, []policy.Via{policy.Entered, policy.Held})
	equal(t, "the second waits", r.sent[1].at, 100*ms)

	// Either could wait for ever for a key.
	for _, root := range []scenarios.Node{
		decision("a", decision("a", nil)),
		parallel(decision("a", chain(decision("b", nil))), decision("b", chain(decision("a", nil)))),
	} {
		_, err := scenarios.Load(scenarios.Options{Root: root})
		wantError(t, err, "has the same id")
	}
}

func TestDeadlineFreesTheKey(t *testing.T) {
	r := newRig(t, scenarios.Options{Root: decision("hot", nil), States: 1})
	its := []*scenarios.Iteration{r.runner.Start(0, 0), r.runner.Start(1, 0), r.runner.Start(2, 0), r.runner.Start(3, 0)}
	r.loop.At(10*ms, its[1].Expire)
	r.loop.At(20*ms, func() { its[0].Expire(); its[2].Expire() })
	r.loop.Run()
	equal(t, "calls", callOutcomes(r), []string{"$ failed deadline 20ms", "$ ok  120ms"})
	equal(t, "ended", len(r.ended), 4)
}

func TestInvalidSpeculativeAnswerFailsOnlyWhenReached(t *testing.T) {
	for p, want := range map[float64]record.Iteration{
		0.1: {End: 100 * ms, Outcome: record.OK},
		0.9: {End: 100 * ms, Outcome: record.Failed, Node: "$/yes", Cause: record.InvalidAnswer, Message: "wake: missing"},
	} {
		r := newRig(t, scenarios.Options{Root: decision("hot", decision("wake", nil)), Speculative: new(true)})
		r.answer(func(_ jev.State, q jev.Named) jev.Answer {
			if q.ID == "hot" {
				return wire.BooleanAnswer(p)
			}
			return jev.Answer{Invalid: "missing"}
		})
		equal(t, "end", r.once().Iteration, want)
	}
}

func TestClausesInCode(t *testing.T) {
	path := write(t, "s.yaml", `
		root:
		  kind: decision
		  id: d
		  questions: {a: {type: noul, instructions: A}, b: {type: noul, instructions: B}}
		  when:
		    - {outcome: both, value: answers.a.noul * answers.b.noul, enter: 0.8, exit: 0.5}
		    - {outcome: first, test: answers.a.noul > 0.6, hold: answers.a.noul > 0.3}
		    - {outcome: second, test: answers.b.noul > 0.6}
		  else: neither`)
	p, err := load(t, scenarios.Options{Scenario: path}).Policy("d")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		a, b           float64
		previous, want string
	}{
		{0.9, 0.9, "", "both enter"}, {0.8, 0.8, "both", "both hold"}, {0.8, 0.8, "", "first enter"},
		{0.4, 0.9, "first", "first hold"}, {0.4, 0.9, "both", "second enter"}, {0.4, 0.5, "second", "neither else"},
	} {
		outcome, via, err := p.Apply([]jev.Answer{wire.BooleanAnswer(c.a), wire.BooleanAnswer(c.b)}, c.previous)
		equal(t, fmt.Sprint(c, err), outcome+" "+string(via), c.want)
	}
}

func TestThresholdsOverridden(t *testing.T) {
	d := decision("hot", nil)
	d.When = append(d.When, scenarios.Clause{Question: "hot", Enter: 0.5, Outcome: "warm"})
	s := load(t, scenarios.Options{Root: d})
	p, _ := s.Policy("hot")
	for _, c := range []struct {
		outcome     string
		enter, exit *float64
		want        string
	}{
		{"yes", new(0.9), nil, "0.9 0.6"}, {"yes", nil, new(0.7), "0.8 0.7"}, {"warm", new(0.3), nil, "0.3 0.3"},
		{"warm", new(0.4), new(0.2), "0.4 0.2"}, {"yes", new(0.5), nil, "exit (0.6) is above enter (0.5)"},
	} {
		changed, err := p.With(c.outcome, c.enter, c.exit)
		if err != nil {
			wantError(t, err, c.want)
			continue
		}
		enter, exit, _ := changed.Thresholds(c.outcome)
		equal(t, "thresholds", fmt.Sprint(enter, exit), c.want)
	}
	enter, exit, _ := p.Thresholds("yes")
	equal(t, "the scenario's own", fmt.Sprint(enter, exit), "0.8 0.6")
	_, err := s.Policy("hit")
	wantError(t, err, `did you mean "hot"?`)
}

func TestWalk(t *testing.T) {
	tree := jsontext.Value(`{"under":[{"id":"a","under":[{"id":"shut","under":[{"id":"unseen"}]},{"under":[]}]},{"id":"b"}]}`)
	start := func(w scenarios.Walk) *rig {
		w.Over, w.Descend = scenarios.Expr("input.under"), "yes"
		if w.Build == nil {
			w.Visit = decision("open", nil)
		}
		r := newRig(t, scenarios.Options{Root: &w, Inputs: []any{tree}})
		r.answer(func(s jev.State, _ jev.Named) jev.Answer {
			if s.JSON[:min(len(s.JSON), 12)] == `{"id":"shut"` {
				return wire.BooleanAnswer(0.7)
			}
			return wire.BooleanAnswer(0.9)
		})
		return r
	}
	build := func(s scenarios.Scope) (*scenarios.Decision, error) {
		return decision(fmt.Sprint("open.", s.Get("input.id")), nil), nil
	}
	for _, w := range []scenarios.Walk{{MaxDepth: 2, MaxSize: 4}, {Build: build}} {
		r := start(w)
		var got []string
		for _, s := range r.once().Spans[1:] {
			parent := "none"
			if s.Decided.Parent != nil {
				parent = s.Decided.Parent.Path
			}
			got = append(got, fmt.Sprint(s.Path, " ", s.Decided.Key, " ", s.Decided.Outcome, " ", s.Start, " ", parent))
		}
		equal(t, "visits", got, []string{"$/0 a yes 0s none", "$/1 b yes 0s none", "$/0.0 shut no 100ms $/0", "$/0.1 0.1 yes 100ms $/0"})
		lucks := map[uint64]bool{}
		for i, call := range r.calls {
			equal(t, "node", call.Node, "$/visit")
			lucks[r.sent[i].Luck] = true
		}
		equal(t, "lucks", len(lucks), 4)
	}
	for want, w := range map[string]scenarios.Walk{"the tree is more than 1 levels deep": {MaxDepth: 1}, "the tree needs more than 3 calls": {MaxSize: 3}} {
		r := start(w)
		equal(t, "end", r.once().Iteration, record.Iteration{End: 100 * ms, Outcome: record.Failed, Node: "$", Cause: ending.TreeLimit, Message: want})
		equal(t, "in flight", r.inFlight, 0)
	}
	bad := start(scenarios.Walk{Build: func(scenarios.Scope) (*scenarios.Decision, error) { return &scenarios.Decision{ID: "empty"}, nil }})
	equal(t, "a bad decision", bad.once().Message, `decision "empty" at $/visit: it needs questions`)
}

func TestEndlessWalkStopsAtItsLimits(t *testing.T) {
	for over, want := range map[scenarios.JSON]string{`["x"]`: "more than 32 levels", `["x", "y"]`: "more than 1000 calls"} {
		r := newRig(t, scenarios.Options{Root: &scenarios.Walk{Over: over, Descend: "yes", Visit: decision("open", nil)}})
		r.say(1)
		wantError(t, fmt.Errorf("%s", r.once().Message), want)
		if most, _ := r.scenario.Bounds(); r.starts > most {
			t.Errorf("%d calls, past the bound of %d", r.starts, most)
		}
	}
}
