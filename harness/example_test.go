package harness_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// A minute of load, simulated. Tribunal makes three calls on one state, which batching merges.
func ExampleRun() {
	result, err := harness.Run(context.Background(), harness.Config{
		Scenario: scenarios.Options{Scenario: "tribunal"},
		Load:     harness.Load{Rate: 10, Duration: time.Minute},
		Mock:     mockgateway.Options{Latency: new(200 * time.Millisecond), FailRate: new(0.0)},
		Simulate: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	s := result.Summary
	fmt.Printf("%d calls in %d requests; p95 %.0f ms\n", s.Calls.OK, s.Requests.Total, float64(s.Calls.Latency.P95))
	// Output: 1800 calls in 600 requests; p95 200 ms
}

// A gate that is not met is an error, and the figures come with it.
func ExampleRun_gate() {
	result, err := harness.Run(context.Background(), harness.Config{
		Mock:     mockgateway.Options{Latency: new(time.Second), FailRate: new(0.0)},
		Require:  []string{"calls.p50<800ms"},
		Simulate: true,
	})
	fmt.Println(errors.Is(err, harness.ErrUnmet), result.Summary.Calls.OK)
	fmt.Println(err)
	// Output:
	// true 50
	// a requirement was not met: calls.p50<800ms
}

// A plan tells what a run can send before it sends anything.
func ExamplePrepare() {
	plan, err := harness.Prepare(harness.Config{Load: harness.Load{Rate: 5, Duration: time.Minute}})
	if err != nil {
		log.Fatal(err)
	}
	estimate := plan.Estimate()
	fmt.Printf("at most %d requests, in %d attempts\n", *estimate.Requests, *estimate.Attempts)
	// Output: at most 300 requests, in 900 attempts
}

// Two shards of one run, merged from their records.
func ExampleReport() {
	dir, err := os.MkdirTemp("", "shards")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	for i, name := range []string{"shard-0", "shard-1"} {
		shard, err := harness.Run(context.Background(), harness.Config{
			Load: harness.Load{Iterations: 101}, Simulate: true, Seed: 7,
			Shard: record.Shard{Index: i, Count: 2}, Out: filepath.Join(dir, name),
		})
		if err != nil {
			panic(err)
		}
		fmt.Println(name, shard.Summary.Calls.Total)
	}
	merged, err := harness.Report(harness.ReportOptions{}, dir)
	if err != nil {
		panic(err)
	}
	fmt.Println("merged", merged.Summary.Calls.Total)
	// Output:
	// shard-0 51
	// shard-1 50
	// merged 101
}
