package scenarios_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/loop"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// A treadmill runs iterations one after another against a gateway that says yes
// at no cost, so that what is measured is the interpreter, the client and the loop.
type treadmill struct {
	loop    *loop.Loop
	runner  *scenarios.Runner
	next    int64
	calls   int
	answers []jev.Answer
	start   func()
	left    int
}

func newTreadmill(t tester, o scenarios.Options) *treadmill {
	settings, err := client.Options{}.Resolve("none")
	if err != nil {
		t.Fatalf("%v", err)
	}
	m := &treadmill{loop: loop.NewVirtual()}
	for range client.DefaultMaxQuestions {
		m.answers = append(m.answers, jev.Answer{Pick: 1, Value: 0.9, Probabilities: []float64{0.05, 0.9, 0.05}})
	}
	m.runner = load(t, o).NewRunner(m.loop, client.New(m.loop, m, m, settings), m, scenarios.RunOptions{Done: func(it record.Iteration) {
		if it.Outcome != record.OK {
			t.Fatalf("%+v", it)
		}
		if m.left--; m.left > 0 {
			m.loop.Defer(m.start)
		}
	}})
	m.start = func() { m.next++; m.runner.Start(m.next, m.loop.Now()) }
	return m
}

func (m *treadmill) Send(a jev.Attempt, done func(*jev.Reply)) func() {
	reply := &jev.Reply{Status: 200, Answers: m.answers[:len(a.Questions)]}
	m.loop.After(time.Microsecond, func() { done(reply) })
	return func() {}
}

func (m *treadmill) Add(e record.Event) {
	if e.Call != nil {
		m.calls++
	}
}

func (m *treadmill) run(iterations int) {
	m.left = iterations
	m.loop.Defer(m.start)
	m.loop.Run()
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
mills, spent := []*treadmill{newTreadmill(b, shape.options), newTreadmill(b, scenarios.Options{})}, make([]time.Duration, 2)
for b.Loop() {
for i, m := range mills {
start := time.Now()
for target := m.calls + 1000; m.calls < target; {
m.run(20)
}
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
	perCall := func(o scenarios.Options) float64 {
		var calls int
		allocations := func(iterations int) float64 {
			return testing.AllocsPerRun(1, func() {
				m := newTreadmill(t, o)
				m.run(iterations)
				calls = m.calls
			})
		}
		// The difference leaves out the set-up.
		return (allocations(400) - allocations(200)) / float64(calls)
	}
	// Four are the interpreter's: the iteration, its state, the call and its callback. Three are the treadmill's.
	parity := perCall(scenarios.Options{})
	if parity > 10.5 {
		t.Errorf("parity makes %.1f allocations a call, want at most 10", parity)
	}
	for name, o := range map[string]scenarios.Options{"parallel": wideParallel(), "tree": deepTree()} {
		if got := perCall(o); got > 1.25*parity {
			t.Errorf("the %s makes %.1f allocations a call, and parity %.1f", name, got, parity)
		}
	}
}
