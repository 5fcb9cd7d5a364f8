package scenarios_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/goccy/go-json/jsontext"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/ending"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/wire"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

func chain(steps ...scenarios.Node) *scenarios.Chain { return &scenarios.Chain{Steps: steps} }
func emit(json string) *scenarios.Emit               { return &scenarios.Emit{Value: scenarios.JSON(json)} }

// ask asks the boolean id about the state id.
func ask(id string) *scenarios.Ask {
	return &scenarios.Ask{ID: id, Questions: booleans(id), State: scenarios.Template(id)}
}

// parallel names its branches a, b, c and so on.
func parallel(nodes ...scenarios.Node) *scenarios.Parallel {
	p := &scenarios.Parallel{}
	for i, n := range nodes {
		p.Branches = append(p.Branches, scenarios.Branch{Name: string(rune('a' + i)), Node: n})
	}
	return p
}

func callOutcomes(r *rig) (lines []string) {
	for _, c := range r.calls {
		lines = append(lines, fmt.Sprint(c.Node, " ", c.Outcome, " ", c.Cause, " ", c.End))
	}
	return lines
}

func TestOpeningCallsMergeAtAnyDepth(t *testing.T) {
	on := func(id string) *scenarios.Ask { return &scenarios.Ask{Questions: booleans(id)} }
	again := &scenarios.Emit{Value: scenarios.Template("{{run}}")}
	r := newRig(t, scenarios.Options{Root: parallel(on("x"), chain(on("y"), again, on("y2")), parallel(chain(on("z"), again, on("z2"))))}).run(1, 0)
	equal(t, "requests", len(r.sent), 2)
	equal(t, "first", idsOf(r.sent[0].Questions), []string{"b0.x", "b1.y", "b2.z"})
	equal(t, "second", idsOf(r.sent[1].Questions), []string{"b0.y2", "b1.z2"})
}

func TestOnlyOpeningCallsInheritTheDueTime(t *testing.T) {
	r := newRig(t, scenarios.Options{Root: chain(ask("x"), &scenarios.Wait{For: 30 * ms}, ask("y"))})
	r.loop.At(50*ms, func() { r.runner.Start(0, 10*ms) })
	r.loop.Run()
	equal(t, "due", []time.Duration{r.calls[0].Due, r.calls[1].Due}, []time.Duration{10 * ms, 180 * ms})
	equal(t, "end", r.ended, []record.Iteration{{Due: 10 * ms, End: 280 * ms, Outcome: record.OK}})
	equal(t, "nodes", r.nodes, []record.Node{
		{Path: "$/1", Start: 150 * ms, End: 180 * ms, Outcome: record.OK},
		{Path: "$", Start: 50 * ms, End: 280 * ms, Outcome: record.OK},
	})
}

func TestLuckIsBySeedIterationAndNode(t *testing.T) {
	s := load(t, scenarios.Options{Root: parallel(ask("x"), ask("y"))})
	lucks := func(seed uint64, gap time.Duration) (all []uint64) {
		for _, a := range newRigWith(t, s, client.Options{}, scenarios.RunOptions{Seed: seed}).run(2, gap).sent {
			all = append(all, a.Luck)
		}
		return all
	}
	equal(t, "luck at other times", lucks(1, time.Second), lucks(1, time.Minute))
	distinct := map[uint64]bool{}
	for _, luck := range append(lucks(1, time.Second), lucks(2, time.Second)...) {
		distinct[luck] = true
	}
	equal(t, "distinct", len(distinct), 8)
}

func TestFirstFailureCancelsTheRest(t *testing.T) {
	root := parallel(ask("slow"), chain(parallel(ask("bad"), &scenarios.Wait{For: time.Hour})), emit("1"))
	root.Join = scenarios.Func(func(scenarios.Scope) (any, error) { t.Error("the join ran"); return 0, nil })
	r := newRig(t, scenarios.Options{Root: root})
	r.reply = func(a gateway.Attempt) (*gateway.Reply, time.Duration) {
		if a.State.JSON == `"bad"` {
			return &gateway.Reply{Status: 503}, 40 * ms
		}
		return answered(a, drawn), time.Second
	}
	trace := r.once()
	equal(t, "end", r.ended, []record.Iteration{{End: 40 * ms, Outcome: record.Failed, Node: "$/b/0/a", Cause: "503"}})
	equal(t, "spans", outcomes(trace), []string{"$ failed", "$/a cancelled", "$/b failed", "$/b/0 failed", "$/b/0/a failed", "$/b/0/b cancelled", "$/c ok"})
	equal(t, "calls", callOutcomes(r), []string{"$/b/0/a failed 503 40ms", "$/a cancelled  40ms"})
	equal(t, "stopped at", trace.Stopped.Path, "$/b/0/a")
	equal(t, "in flight", r.inFlight, 0)
}

func TestHaltStopsTheSiblings(t *testing.T) {
	gate := &scenarios.Gate{Ask: question(jev.Boolean, "Go on?"), Min: new(0.5), Then: emit("1")}
	r := newRig(t, scenarios.Options{Root: chain(parallel(gate, chain(&scenarios.Wait{For: 50 * ms}, ask("x"))), ask("never"))})
	r.say(0.2)
	trace := r.once()
	equal(t, "end", r.ended, []record.Iteration{{End: 100 * ms, Outcome: record.Halted, Node: "$/0/a"}})
	equal(t, "spans", outcomes(trace), []string{"$ halted", "$/0 halted", "$/0/a halted", "$/0/b halted", "$/0/b/0 ok", "$/0/b/1 halted"})
	equal(t, "calls", callOutcomes(r), []string{"$/0/a ok  100ms", "$/0/b/1 cancelled  100ms"})
	equal(t, "taken", trace.Stopped.Fork.Taken, "halt")
}

func TestDeadline(t *testing.T) {
	r := newRig(t, scenarios.Options{Root: parallel(emit("1"), ask("x"), ask("y"))})
	it := r.runner.Start(0, 0)
	r.loop.At(30*ms, it.Expire)
	r.loop.At(40*ms, it.Expire)
	r.loop.Run()
	equal(t, "end", r.ended, []record.Iteration{{End: 30 * ms, Outcome: record.Failed, Node: "$/b", Cause: record.Deadline}})
	equal(t, "calls", callOutcomes(r), []string{"$/b failed deadline 30ms", "$/c failed deadline 30ms"})
	equal(t, "in flight", r.inFlight, 0)
}

func TestGate(t *testing.T) {
	for _, c := range []struct {
		gate scenarios.Gate
		ways map[float64]string
	}{
		{scenarios.Gate{Min: new(0.3), Max: new(0.6)}, map[float64]string{0.29: "otherwise", 0.3: "then", 0.6: "then", 0.61: "otherwise"}},
		// In floating point 0.7 - 0.6 is less than 0.1.
		{scenarios.Gate{Min: new(0.6), Margin: 0.1}, map[float64]string{0.5: "otherwise", 0.51: "unsure", 0.69: "unsure", 0.7: "then"}},
		{scenarios.Gate{Max: new(0.9), MinConfidence: 0.4}, map[float64]string{0.3: "then", 0.31: "unsure", 0.69: "unsure", 0.7: "then", 0.95: "otherwise"}},
	} {
		c.gate.Ask, c.gate.Then, c.gate.Otherwise, c.gate.Unsure = question(jev.Boolean, "Go on?"), emit(`"then"`), emit(`"otherwise"`), emit(`"unsure"`)
		for p, want := range c.ways {
			r := newRig(t, scenarios.Options{Root: &c.gate})
			r.say(p)
			equal(t, fmt.Sprint("output at ", p), output(r.once()), `"`+want+`"`)
			equal(t, "taken", r.nodes[1].Taken, want)
		}
	}
}

func TestRouteAndCascadeAtTheirBars(t *testing.T) {
	side := question(jev.Choice, "Which side?", "left", "right")
	route := &scenarios.Route{
		Ask: side, Below: 0.4, LowConfidence: emit(`"low"`),
		Branches: []scenarios.Branch{{Name: "right", Node: emit(`"R"`)}, {Name: "left", Node: emit(`"L"`)}},
	}
	gate := &scenarios.Gate{Ask: side, Label: "right", Min: new(0.31), Then: emit("true"), Otherwise: emit("false")}
	cascade := &scenarios.Cascade{ID: "c", Fallback: emit(`"{{answers.c.strict.choice}}"`), Tiers: []scenarios.Tier{
		{ID: "strict", Ask: side, MinConfidence: 0.9},
		{ID: "loose", Ask: side, MinConfidence: 0.4, State: scenarios.Template("not {{answers.c.strict.choice}}")},
	}}
	root := parallel(route, gate, cascade)
	root.Join = scenarios.Expr(`[branches.a, branches.b, branches.c.tier ?? branches.c.output]`)
	for left, want := range map[float64]string{0.95: `["L",false,"strict"]`, 0.7: `["L",false,"loose"]`, 0.69: `["low",true,"left"]`, 0.3: `["R",true,"loose"]`} {
		r := newRig(t, scenarios.Options{Root: root})
		r.answer(func(jev.State, jev.Named) jev.Answer { return wire.SpreadAnswer(jev.Choice, []float64{left, 1 - left}) })
		equal(t, fmt.Sprint("output at ", left), output(r.once()), want)
	}
}

func TestStepRetries(t *testing.T) {
	tries := 0
	r := newRig(t, scenarios.Options{Root: &scenarios.Step{Retries: 7, Timeout: 50 * ms, Run: scenarios.Func(func(s scenarios.Scope) (any, error) {
		if tries++; tries == 1 {
			s.Spend(time.Minute)
		}
		return nil, errors.New("no luck")
	})}})
	var waits []string
	for _, retry := range r.once().Spans[0].Retries {
		waits = append(waits, fmt.Sprint(retry.Cause, " ", retry.Delay))
	}
	equal(t, "waits", waits, []string{"step timeout 100ms", "code 200ms", "code 400ms", "code 800ms", "code 1.6s", "code 2s", "code 2s"})
	equal(t, "end", r.ended, []record.Iteration{{End: 7150 * ms, Outcome: record.Failed, Node: "$", Cause: ending.BadCode, Message: "no luck"}})
}

func TestCode(t *testing.T) {
	input := jsontext.Value(`{"z":9007199254740993,"a":[{"b":"x<\"y"},1.50],"none":null,"n":7}`)
	for _, c := range []struct {
		code scenarios.Code
		want string
	}{
		{scenarios.Template("{{input}}"), string(input)},
		{scenarios.Template("{{ input.a.0.b }}"), `"x<\"y"`},
		{scenarios.Template("{{input.a.0.b}}|{{input.none}}|{{input.a.7.c}}|{{input.a}}|{{"), `"x<\"y|||[{\"b\":\"x<\\\"y\"},1.50]|{{"`},
		{scenarios.Template("{{input.missing}}"), `null`},
		{scenarios.Template(""), `""`},
		{scenarios.JSON(`{"y": [true, "{{run.z}}", null, 2.5], "x": {}, "w": []}`), `{"y":[true,9007199254740993,null,2.5],"x":{},"w":[]}`},
		{scenarios.Fields{"n", "missing", "none", "z"}, `{"n":7,"none":null,"z":9007199254740993}`},
		{scenarios.Expr(`[input.n % 2, input.z + 2, input.a[1] * 2, input.a[-1], input["a"][0].b]`), `[1,9007199254740995,3,1.5,"x<\"y"]`},
		{scenarios.Expr(`let key = "n"; [input[key], input?.missing?.deeper ?? "none", len(input.a), "n" in input]`), `[7,"none",2,true]`},
		{scenarios.Expr(`{b: results.first.x.noul, a: answers.first.x.confidence, all: sort(keys(results))}`), `{"a":0.5,"all":["0","first"],"b":0.75}`},
		{scenarios.Expr(`{z: {y: input.n, x: []}, "a b": nil}`), `{"a b":null,"z":{"x":[],"y":7}}`},
		{scenarios.Expr(`{z: 1, y: 2}`), `{"y":2,"z":1}`},
		{scenarios.Expr(`{z: 1, (input.a[0].b): 2}`), `{"x<\"y":2,"z":1}`},
		{scenarios.Expr(`[{z: input.n}]`), `[{"z":7}]`},
		{scenarios.Expr(`{}`), `{}`},
		{scenarios.Func(func(s scenarios.Scope) (any, error) { return s.Get("answers.first.x.probability"), nil }), `0.75`},
	} {
		first := &scenarios.Ask{ID: "first", Questions: booleans("x")}
		r := newRig(t, scenarios.Options{Inputs: []any{input}, Root: chain(first, &scenarios.Emit{ID: "0", Value: scenarios.Template("{{run}}")}, &scenarios.Step{Run: c.code})})
		r.say(0.75)
		equal(t, fmt.Sprint(c.code), output(r.once()), c.want)
	}
}

func TestStates(t *testing.T) {
	for code, want := range map[scenarios.Expr]string{"input + 1": `"8"`, "input > 1": `"true"`, "[input]": `[7]`, "input": `"7"`} {
		r := newRig(t, scenarios.Options{Inputs: []any{7}, Root: &scenarios.Ask{Questions: booleans("x"), State: code}}).run(1, 0)
		equal(t, string(code), r.sent[0].State.JSON, want)
	}
}

func TestFailuresWhileRunning(t *testing.T) {
	doubling := func(code scenarios.Code, last scenarios.Node) scenarios.Node {
		c := chain()
		for range 60 {
			c.Steps = append(c.Steps, &scenarios.Emit{Value: code})
		}
		c.Steps = append(c.Steps, last)
		return c
	}
	withState := func(code scenarios.Code) scenarios.Node { return &scenarios.Ask{Questions: booleans("x"), State: code} }
	for name, c := range map[string]struct {
		root           scenarios.Node
		cause, message string
	}{
		"null state":    {withState(scenarios.Template("{{input.typo}}")), ending.BadState, "null"},
		"no JSON":       {withState(scenarios.Expr("[0.0 / 0]")), ending.BadState, "NaN"},
		"expression":    {withState(scenarios.Expr("input.typo + 1")), ending.BadCode, "invalid operation"},
		"text too long": {doubling(scenarios.Template("{{input}}{{input}}"), emit("1")), ending.BadCode, "larger than 16 MiB"},
		"sum too long":  {doubling(scenarios.Expr("string(input) + string(input)"), emit("1")), ending.BadCode, "memory budget"},
		"list too long": {doubling(scenarios.JSON(`["{{input}}","{{input}}"]`), withState(nil)), ending.BadState, "larger than 16 MiB"},
	} {
		r := newRig(t, scenarios.Options{Root: parallel(ask("before"), c.root, ask("after"))})
		var end record.Iteration
		runner := r.scenario.NewRunner(r.loop, r.client, r, scenarios.RunOptions{Done: func(it record.Iteration) { end = it }})
		runner.Start(0, 0)
		r.loop.Run()
		equal(t, name, end.Cause, c.cause)
		wantError(t, errors.New(end.Message), c.message)
		equal(t, name+": calls and requests", []int{r.starts, len(r.sent)}, []int{1, 0})
	}
}

func TestAnAnswerWithoutProbabilitiesGivesAllToItsPick(t *testing.T) {
	desk, _ := jev.NewQuestion(jev.Choice, "Which desk?", "claims", "tracking")
	gate := &scenarios.Gate{Ask: desk, Label: "tracking", Min: new(0.9), Then: &scenarios.Emit{}}
	route := &scenarios.Route{Ask: desk, Branches: []scenarios.Branch{{Name: "claims", Node: &scenarios.Emit{}}, {Name: "tracking", Node: gate}}}
	r := newRig(t, scenarios.Options{Root: route})
	r.answer(func(jev.State, jev.Named) jev.Answer { return jev.Answer{Pick: 1} })
	spans := r.run(1, 0).traces[0].Spans
	equal(t, "the last node", spans[len(spans)-1].Path, "$/tracking/then")
}
