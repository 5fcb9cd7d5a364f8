package scenarios_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/luck"
	_ "github.com/jevprobe/probe/internal/seeded"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports"
	"github.com/jevprobe/probe/scenarios"
)

// A forester grows random trees of every kind of node.
type forester struct {
	*rapid.T
	halts bool
	count int
}

func (f *forester) name() string {
	f.count++
	return fmt.Sprint("n", f.count)
}

func (f *forester) upTo(n int) int { return rapid.IntRange(0, n).Draw(f.T, "n") }

// state is often the same for several nodes, so that their calls can merge.
func (f *forester) state() scenarios.Code {
	return []scenarios.Code{nil, scenarios.Template("{{run}}"), scenarios.Template("another {{run.n}}")}[f.upTo(2)]
}

func (f *forester) several(depth int) (nodes []scenarios.Node) {
	for range 2 + f.upTo(1) {
		nodes = append(nodes, f.node(depth))
	}
	return nodes
}

func (f *forester) decision(depth int) *scenarios.Decision {
	d := decision(f.name(), nil)
	d.When[0].Enter, d.When[0].Exit, d.Speculative, d.Branches = 0.5, new(0.3), f.upTo(1) == 1, nil
	if f.upTo(3) == 0 {
		d.Shape = f.state()
	}
	for _, outcome := range []string{"yes", "no"} {
		switch kind := f.upTo(3); {
		case depth == 0 || kind == 0:
		case kind == 1:
			d.Branches = append(d.Branches, scenarios.Branch{Name: outcome, Node: f.node(depth - 1)})
		default:
			d.Branches = append(d.Branches, scenarios.Branch{Name: outcome, Node: f.decision(depth - 1)})
		}
	}
	return d
}

func (f *forester) node(depth int) scenarios.Node {
	kind := f.upTo(3)
	if depth > 0 && f.upTo(5) > 0 {
		kind = 4 + f.upTo(7)
	}
	boolean := func() *jev.Question { return question(jev.Boolean, f.name()) }
	switch depth--; kind {
	case 0, 1:
		return &scenarios.Ask{Questions: booleans(f.name()), State: f.state()}
	case 2:
		return &scenarios.Wait{Spread: new(time.Duration(f.upTo(2)) * 20 * ms)}
	case 3:
		return &scenarios.Step{Run: scenarios.Expr("[input]")}
	case 4, 5:
		return parallel(f.several(depth)...)
	case 6:
		return chain(f.several(depth)...)
	case 7:
		return &scenarios.Route{Ask: question(jev.Choice, f.name(), "a", "b"), State: f.state(), Branches: parallel(f.node(depth), f.node(depth)).Branches}
	case 8:
		g := &scenarios.Gate{Ask: boolean(), State: f.state(), Min: new(0.3), Then: f.node(depth)}
		if !f.halts {
			g.Otherwise = f.node(depth)
		}
		return g
	case 9:
		tiers := []scenarios.Tier{{ID: "a", Ask: boolean(), MinConfidence: 0.7}, {ID: "b", Ask: boolean(), MinConfidence: 0.5, State: f.state()}}
		return &scenarios.Cascade{Tiers: tiers, Fallback: f.node(depth)}
	case 10:
		return &scenarios.Walk{Over: scenarios.JSON(`["{{input}}", "{{run}}"]`), Visit: f.decision(0), MaxSize: 2}
	}
	return f.decision(depth + 1)
}

func (f *forester) client() client.Options {
	o := client.Options{NoBatching: f.upTo(3) == 3, MaxInFlight: new(f.upTo(3)), Retry: "jevchain", Attempts: 2}
	if !o.NoBatching {
		o.Window, o.MaxQuestions = time.Duration(f.upTo(2))*15*ms, 2+f.upTo(4)
	}
	return o
}

// jumble makes replies take 10 to 200 ms, and fail with this chance.
func (r *rig) jumble(failing float64) {
	r.reply = func(a gateway.Attempt) (*gateway.Reply, time.Duration) {
		delay := time.Duration(10+190*luck.Key(a.Luck).Uniform()) * ms
		if luck.Key(a.Luck).For("fault").Uniform() < failing {
			return &gateway.Reply{Status: 503}, delay
		}
		return answered(a, drawn), delay
	}
}

const iterations = 6

func TestRandomTreesEndCleanly(t *testing.T) {
	seen := map[record.Outcome]int{}
	rapid.Check(t, func(t *rapid.T) {
		f := &forester{T: t, halts: rapid.Bool().Draw(t, "halts")}
		s := load(t, scenarios.Options{Root: f.node(3), States: f.upTo(2)})
		r := newRigWith(t, s, f.client(), scenarios.RunOptions{Seed: rapid.Uint64().Draw(t, "seed")})
		r.jumble(0.3)
		deadline := time.Duration(f.upTo(3)) * 150 * ms
		for id := range int64(iterations) {
			if it := r.runner.Start(id, 0); deadline > 0 {
				r.loop.At(deadline, it.Expire)
			}
		}
		r.loop.Run()

		equal(t, "iterations that ended", len(r.ended), iterations)
		equal(t, "calls that ended", len(r.calls), r.starts)
		last, events := time.Duration(0), 0
		for _, trace := range r.traces {
			last = max(last, trace.End)
			for _, span := range trace.Spans {
				seen[span.Outcome]++
				if span.Kind != "ask" {
					events++
				}
				if p := span.Parent; span.Outcome == "" || span.End < span.Start || p != nil && (span.End > p.End || p.Outcome == record.OK && span.Outcome != record.OK) {
					t.Errorf("the span %+v does not end within %+v", span, p)
				}
			}
		}
		equal(t, "node events", len(r.nodes), events)
		calls := map[int64]int{}
		most, _ := s.Bounds()
		for _, call := range r.calls {
			if calls[call.Iteration]++; call.End > r.traces[call.Iteration].End || calls[call.Iteration] > most {
				t.Errorf("the call %+v outlives its iteration, or is past its bound of %d", call, most)
			}
		}
		equal(t, "attempts that ended", len(r.attempts), len(r.sent))
		for _, a := range r.attempts {
			if a.End > last {
				t.Errorf("the attempt %+v outlives every iteration", a)
			}
		}
		if deadline == 0 {
			checkCosts(t, r)
		}
	})
	for _, outcome := range []record.Outcome{record.OK, record.Failed, record.Cancelled} {
		if seen[outcome] == 0 {
			t.Errorf("no span ended as %s", outcome)
		}
	}
}

// checkCosts shares out each attempt's tokens afresh, and wants the summary's nodes and waste to agree.
func checkCosts(t tester, r *rig) {
	fold, info := reports.NewFold(), r.scenario.Info()
	fold.Add(record.Event{Run: &record.Run{Scenario: info}})
	for _, e := range r.events {
		fold.Add(e)
	}
	want, total := map[string]float64{"waste": 0}, 0
	for _, n := range info.Nodes {
		want[n.Path] = 0
	}
	for _, a := range r.attempts {
		total += a.InputTokens
		for _, id := range a.Calls {
			call := r.calls[slices.IndexFunc(r.calls, func(c record.Call) bool { return c.ID == id })]
			if call.Outcome == record.Cancelled {
				call.Node = "waste"
			}
			want[call.Node] += gateway.ListPrice.Of(float64(a.InputTokens) / float64(len(a.Calls)))
		}
	}
	summary := fold.Summary()
	got, sum := map[string]float64{"waste": float64(summary.Waste.Cost)}, float64(summary.Waste.Cost)
	for _, n := range summary.Nodes {
		got[n.Path] = float64(n.Cost)
		sum += float64(n.Cost)
	}
	equal(t, "costs", got, want, cmpopts.EquateApprox(0, 1e-12))
	equal(t, "total", sum, gateway.ListPrice.Of(float64(total)), cmpopts.EquateApprox(0, 1e-12))
}

func TestBatchingAndSpeculationChangeNoOutcome(t *testing.T) {
	merged, speculated := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		f := &forester{T: t}
		root := parallel(f.node(3), f.decision(2))
		run := func(speculative *bool, o client.Options) (*rig, map[string]string) {
			s := load(t, scenarios.Options{Root: root, Speculative: speculative})
			r, results := newRigWith(t, s, o, scenarios.RunOptions{}), map[string]string{}
			r.jumble(0)
			for id, trace := range r.run(iterations, 7*ms).traces {
				equal(t, "outcome", trace.Outcome, record.OK)
				for _, span := range trace.Spans {
					results[fmt.Sprint(id, span.Path)] = string(span.Output)
				}
			}
			return r, results
		}
		plain, want := run(new(false), client.Options{NoBatching: true})
		for _, speculative := range []*bool{nil, new(true)} {
			r, got := run(speculative, f.client())
			equal(t, "outputs", got, want)
			merged, speculated = merged+len(r.calls)-len(r.sent), speculated+len(plain.calls)-len(r.calls)
		}
	})
	if merged == 0 || speculated == 0 {
		t.Errorf("batching saved %d requests and speculation %d calls, so one was not tried", merged, speculated)
	}
}
