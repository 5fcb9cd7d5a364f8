//go:build unix

package harness_test

import (
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/study"
	"github.com/jevprobe/probe/harness/internal/study/tuning"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/stats"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/reports/tune"
)

// The requirements of the grid's benchmark. Each longer window is cheaper, and the p95 decides how long it can be.
const (
	gridP95     = 1100 * time.Millisecond
	gridFailing = 0.005
)

// BenchmarkTuneBesideAGrid tunes on an hour of real arrivals, and then shows that no point of the full grid of tune's
// values meets the requirements at 3% less. The time of a plain search of that grid is estimated from a random sample.
func BenchmarkTuneBesideAGrid(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	c := toTune("stagger", 0, "calls.p95<"+gridP95.String(), "calls.success>=99.5%")
	c.Scenario.Asks, c.Scenario.Spread = 2, new(200*time.Millisecond)
	c.Load = harness.Load{Traffic: "../../shared/data/azure-code.trace.csv"}
	c.Mock.Profile, c.Mock.Faults = "vercel", []string{"errors: {rate: 8%}"}
	if _, err := os.Stat(c.Load.Traffic); err != nil {
		b.Skip(err)
	}
	defer debug.SetGCPercent(debug.SetGCPercent(400)) // as the command does
	began := secondsOfCPU()
	tuned, err := harness.Tune(b.Context(), harness.TuneConfig{Config: c})
	if err != nil {
		b.Fatal(err)
	}
	searching := secondsOfCPU() - began
	b.ReportMetric(b.Elapsed().Seconds(), "s")
	b.Logf("%d trials. %s", len(tuned.Tried), tuned.Finding)

	plan, _ := harness.PrepareTune(harness.TuneConfig{Config: c})
	g := &grid{B: b, plan: plan, calls: 2 * tuned.Baseline.Iterations.Total / int64(tuned.Today.Runs)}
	g.perToken = float64(tuned.Baseline.Cost) / float64(tuned.Baseline.Tokens.Input)
	points := fullGrid(plan.Info.Client)
	const sample = 200
	var costs []float64
	draw, began := rand.New(rand.NewPCG(1, 1)), secondsOfCPU()
	for range sample {
		costs = append(costs, g.cost(points[draw.IntN(len(points))]))
	}
	speed := (secondsOfCPU() - began) / sample * float64(len(points)) / searching

	cost := g.cost(tuned.Best().Client)
	near := len(slices.DeleteFunc(costs, func(other float64) bool { return other > 1.03*cost }))
	b.Logf("Of %d points drawn from %d, %d meet the requirements within 3%% of its cost.", sample, len(points), near)
	ratio := cost / g.leastCost(points, cost/1.01)
	b.ReportMetric(searching, "cpu-s")
	b.ReportMetric(speed, "times-faster")
	b.ReportMetric(ratio, "cost/best")
	if speed < 10 || !(ratio <= 1.03) {
		b.Errorf("it was %.1f times as fast, at up to %.3f times the best cost", speed, ratio)
	}
}

// fullGrid has every mix of today's values and tune's. It leaves out retry storms, and hedges that are never sent.
func fullGrid(today dispatch.Settings) []dispatch.Settings {
	points := []dispatch.Settings{today}
	for _, axis := range tuning.Axes {
		for _, s := range points {
			points = append(points, slices.DeleteFunc(axis.Along(s), func(o dispatch.Settings) bool { return o == s })...)
		}
	}
	return slices.DeleteFunc(points, func(s dispatch.Settings) bool {
		return s.Hedge >= s.Timeout || dispatch.InOutage(s, 10*time.Second) > 5
	})
}

// A grid runs points on the seed of tune's search.
type grid struct {
	*testing.B
	plan     *tuning.Plan
	calls    int64   // in a run, at most
	perToken float64 // in dollars
}

// run reports whether the run came to its end.
func (g *grid) run(ctx context.Context, s dispatch.Settings, sink record.Sink, reach *dispatch.Reach) bool {
	seed := study.NthSeed(g.plan.Info.Seed, "search", 0)
	err := g.plan.Simulate(ctx, tuning.Run{Client: s, Seed: seed, Canned: true, Sink: sink, Reach: reach})
	if err != nil && ctx.Err() == nil {
		g.Error(err)
	}
	return ctx.Err() == nil
}

func (g *grid) trial(s dispatch.Settings, watch ...record.Sink) *tune.Trial {
	trial := (&tune.Tuning{Require: g.plan.Gates}).NewTrial(s)
	g.run(g.Context(), s, append(record.Sinks(watch), trial), nil)
	trial.Judge()
	return trial
}

// cost is infinite for a point that does not surely meet the requirements.
func (g *grid) cost(s dispatch.Settings) float64 {
	trial := g.trial(s)
	if trial.Verdict != stats.Yes {
		return math.Inf(1)
	}
	return float64(trial.Cost)
}

// quickCost is cost, or enough if it is surely no less. It gives up once more calls were slow, or failed, than the
// whole run may have, or once requests that were billed twice have lifted the cost from its floor to enough.
func (g *grid) quickCost(s dispatch.Settings, floor, enough float64, reach *dispatch.Reach) float64 {
	ctx, stop := context.WithCancel(g.Context())
	defer stop()
	var slow, failed float64
	billed := make([]bool, g.calls+1)
	watch := sinkFunc(func(e record.Event) {
		switch {
		case e.Attempt != nil && e.Attempt.InputTokens > 0:
			if billed[e.Attempt.Request] {
				floor += 1000 * g.perToken * float64(e.Attempt.InputTokens) / float64(g.calls/2)
			}
			billed[e.Attempt.Request] = true
		case e.Call == nil:
			return
		case e.Call.Outcome == record.Failed:
			failed++
		case e.Call.Outcome == record.OK && e.Call.End-e.Call.Due > gridP95+2*time.Millisecond:
			slow++
		}
		if slow+failed > 0.05*float64(g.calls) || failed > gridFailing*float64(g.calls) || floor >= enough {
			stop()
			runtime.Gosched() // the run hears of it from another goroutine
		}
	})
	if !g.run(ctx, s, watch, reach) {
		return enough
	}
	return g.cost(s)
}

// floor is a cost that no point with this one's window can go under. The window alone decides an iteration's
// requests, one that succeeds pays for each at least once, and at best the dearest iterations are those that fail.
func (g *grid) floor(s dispatch.Settings) float64 {
	s.MaxInFlight, s.Hedge, s.Timeout, s.Attempts = 0, 0, 5*time.Second, 8
	tokens := make([]float64, g.calls/2)
	g.trial(s, sinkFunc(func(e record.Event) {
		if e.Attempt != nil && e.Attempt.Status == 200 {
			tokens[e.Attempt.Iteration] += float64(e.Attempt.InputTokens)
		}
	}))
	slices.Sort(tokens)
	cheapest := tokens[:len(tokens)-int(gridFailing*float64(g.calls))]
	return 1000 * stat.Mean(cheapest, nil) * g.perToken
}

func windowOf(s dispatch.Settings) dispatch.Settings {
	return dispatch.Settings{Batching: s.Batching, Window: s.Window}
}

// leastCost is the least cost of the points if that is under enough, and else no more than it.
// It runs those whose floor is under enough, but for any that would surely go as an earlier one did.
func (g *grid) leastCost(points []dispatch.Settings, enough float64) float64 {
	least, runs := math.Inf(1), 0
	floors, groups := map[dispatch.Settings]float64{}, map[[2]time.Duration][]dispatch.Settings{}
	for _, s := range points {
		window := windowOf(s)
		if floors[window] == 0 {
			floors[window] = g.floor(s)
		}
		if floors[window] >= enough {
			least = min(least, floors[window])
			continue
		}
		key := [2]time.Duration{s.Window, s.Backoff}
		groups[key] = append(groups[key], s)
	}
	var mutex sync.Mutex
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for _, group := range groups {
		workers.Go(func() error {
			for len(group) > 0 {
				first, reach := group[0], new(dispatch.Reach)
				cost := g.quickCost(first, floors[windowOf(first)], enough, reach)
				group = slices.DeleteFunc(group, func(s dispatch.Settings) bool { return reach.Alike(first, s) })
				mutex.Lock()
				least, runs = min(least, cost), runs+1
				mutex.Unlock()
			}
			return nil
		})
	}
	_ = workers.Wait() // none gives an error
	g.Logf("The floors of the windows span %.2f times. %d runs settled the rest.",
		slices.Max(slices.Collect(maps.Values(floors)))/slices.Min(slices.Collect(maps.Values(floors))), runs)
	return least
}
