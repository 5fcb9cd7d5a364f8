package scenarios_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/scenarios"
)

// A flow built in Go: the application's own work, then a call.
func Example() {
	even, err := jev.NewQuestion(jev.Boolean, "Is the number even?")
	if err != nil {
		log.Fatal(err)
	}
	config := harness.Config{Simulate: true, Load: harness.Load{Iterations: 3}}
	config.Mock.Latency = new(100 * time.Millisecond)
	config.Scenario = scenarios.Options{
		Inputs: []any{2, 3, 4},
		Root: &scenarios.Chain{Steps: []scenarios.Node{
			&scenarios.Step{Run: scenarios.Func(func(s scenarios.Scope) (any, error) {
				s.Spend(5 * time.Millisecond)
				return map[string]any{"number": s.Get("input")}, nil
			})},
			&scenarios.Ask{Questions: jev.Questions{{ID: "even", Question: even}}},
		}},
	}
	result, err := harness.Run(context.Background(), config)
	if err != nil {
		log.Fatal(err)
	}
	for _, node := range result.Summary.Nodes {
		fmt.Printf("%s %s: %d visits, at most %.0f ms\n", node.Path, node.Kind, node.Visits, float64(node.Latency.Max))
	}
	// Output:
	// $ chain: 3 visits, at most 105 ms
	// $/0 step: 3 visits, at most 5 ms
	// $/1 ask: 3 visits, at most 100 ms
}
