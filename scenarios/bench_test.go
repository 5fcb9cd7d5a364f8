package scenarios_test

import (
	"fmt"
	"iter"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/gateway"
	"github.com/jevprobe/probe/internal/loop"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// A treadmill runs iterations one after another against a gateway that says yes
// at no cost, so that what is measured is the interpreter, the client and the loop.
type treadmill struct {
	loop    *loop.Loop
	answers []jev.Answer
	calls   int
	// lap runs whole iterations until they have made another lapCalls or more.
	lap func() (struct{}, bool)
}

const lapCalls = 640

func newTreadmill(t testing.TB, o scenarios.Options) *treadmill {
	settings, err := dispatch.Resolve(client.Options{}, "none")
	if err != nil {
		t.Fatal(err)
	}
	m, s := &treadmill{loop: loop.NewVirtual()}, load(t, o)
	for range settings.MaxQuestions {
		m.answers = append(m.answers, jev.Answer{Pick: 1, Value: 0.9, Probabilities: []float64{0.05, 0.9, 0.05}})
	}
	var stop func()
	m.lap, stop = iter.Pull(func(pause func(struct{}) bool) {
		var runner *scenarios.Runner
		next, lapStart := int64(0), 0
		start := func() { runner.Start(next, m.loop.Now()); next++ }
		runner = s.NewRunner(m.loop, dispatch.New(m.loop, m, record.Observer(m), dispatch.Config{Settings: settings}), m, scenarios.RunOptions{Done: func(it record.Iteration) {
			if it.Outcome != record.OK {
				t.Error(it.Message)
			}
			if m.calls >= lapStart+lapCalls {
				if lapStart = m.calls; !pause(struct{}{}) {
					return
				}
			}
			m.loop.Defer(start)
		}})
		start()
		m.loop.Run()
	})
	t.Cleanup(stop)
	return m
}

func (m *treadmill) Send(a gateway.Attempt, done func(*gateway.Reply)) gateway.Cancel {
	reply := &gateway.Reply{Status: 200, Answers: m.answers[:len(a.Questions)]}
	m.loop.After(time.Microsecond, func() { done(reply) })
	return func() bool { return false }
}

func (m *treadmill) Add(e record.Event) {
	if e.Call != nil {
		m.calls++
	}
}

func wideParallel() scenarios.Options {
	p := &scenarios.Parallel{}
	for i := range 64 {
		p.Branches = append(p.Branches, scenarios.Branch{Name: fmt.Sprint(i), Node: &scenarios.Ask{Questions: booleans(fmt.Sprint("q", i))}})
	}
	return scenarios.Options{Root: p}
}

func deepTree() scenarios.Options {
	var tree scenarios.Node
	for i := range 10 {
		tree = decision(fmt.Sprint("level", 10-i), tree)
	}
	return scenarios.Options{Root: tree}
}

// BenchmarkCall gives each shape's cost per call, and that as a multiple of
// parity's, which is timed in turns with it so that both meet the same noise.
// The first two are to cost at most twice parity.
func BenchmarkCall(b *testing.B) {
	for _, shape := range []struct {
		name    string
		options scenarios.Options
	}{
		{"parallel-64", wideParallel()},
		{"tree-10", deepTree()},
		{"tribunal", scenarios.Options{Scenario: "tribunal"}},
		{"stagger", scenarios.Options{Scenario: "stagger"}},
		{"support", scenarios.Options{Scenario: "support"}},
		{"walk", scenarios.Options{Scenario: "walk"}},
	} {
		b.Run(shape.name, func(b *testing.B) {
			mills := []*treadmill{newTreadmill(b, shape.options), newTreadmill(b, scenarios.Options{})}
			var spent [2]time.Duration
			for b.Loop() {
				for i, m := range mills {
					start := time.Now()
					m.lap()
					spent[i] += time.Since(start)
				}
			}
			own, parity := float64(spent[0])/float64(mills[0].calls), float64(spent[1])/float64(mills[1].calls)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(own, "ns/call")
			b.ReportMetric(own/parity, "x-parity")
		})
	}
}

func TestAllocationsPerCall(t *testing.T) {
	// Of parity's, four are the interpreter's (the iteration, its state, the
	// call and its callback) and three the treadmill's.
	for name, c := range map[string]struct {
		options scenarios.Options
		most    float64
	}{"parity": {scenarios.Options{}, 10}, "parallel": {wideParallel(), 4}, "tree": {deepTree(), 11}} {
		m := newTreadmill(t, c.options)
		if got := testing.AllocsPerRun(5, func() { m.lap() }) / lapCalls; got > c.most+0.1 {
			t.Errorf("%s makes %.2f allocations a call, want at most %v", name, got, c.most)
		}
	}
}
