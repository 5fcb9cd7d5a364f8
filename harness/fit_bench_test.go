package harness_test

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jevprobe/probe/client"
	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/harness/internal/testservers"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/reports"
)

// A subject is a server to survey and then predict.
type subject struct {
	name    string
	server  testservers.Server
	maxRate float64
	// capacity is what its mechanics allow, in small requests a second, or 0 if that is above maxRate.
	capacity float64
	// With nginx's directives, the server is what the two make together, and upstream is behind nginx.
	nginx    string
	upstream testservers.Server
}

func tunedSubjects() []subject {
	plain := testservers.Server{Base: 200 * time.Millisecond, Jitter: 0.2}
	bucket, capped := plain, plain
	bucket.Limit = testservers.Limit{Count: 10, Per: time.Second, Burst: 21}
	capped.Workers, capped.Room = 8, -1
	return []subject{
		{name: "workers", server: testservers.Workers, maxRate: 40, capacity: 20},
		{name: "workers-by-size", server: testservers.WorkersBySize, maxRate: 50, capacity: 33},
		{name: "per-question", server: testservers.PerQuestion, maxRate: 40},
		{name: "outages", server: testservers.Outages, maxRate: 60}, // retries come in waves,
		{name: "sliding-window", server: testservers.SlidingWindow, maxRate: 100, capacity: 10},
		{name: "fixed-window", server: testservers.FixedWindow, maxRate: 40, capacity: 10},
		{name: "token-bucket", server: testservers.TokenBucket, maxRate: 40, capacity: 12},
		{name: "scale-to-zero", server: testservers.ScaleToZero, maxRate: 40},
		{name: "serverless", server: testservers.Serverless, maxRate: 40},
		{name: "long-tail", server: testservers.LongTail, maxRate: 40},
		{name: "far-workers", server: testservers.FarWorkers, maxRate: 40, capacity: 20},
		{name: "troubled", server: testservers.Troubled, maxRate: 40, capacity: 20},
		{"nginx-limit_req", bucket, 40, 10, "limit_req zone=requests burst=20 nodelay;", plain},
		{"nginx-limit_conn", capped, 40, 20, "limit_conn connections 8;", plain},
		{"nginx-delaying", testservers.Server{}, 40, 10, "limit_req zone=requests burst=20; limit_req_status 429;", plain},
	}
}

// firstDrawn is to be changed whenever the fit is changed because of a drawn server.
const firstDrawn = 300

// drawnSubjects have mechanisms and parameters that are drawn from a seed, so that nothing is tuned to them.
// DRAWN gives another first seed.
func drawnSubjects() (subjects []subject) {
	first, _ := strconv.ParseUint(os.Getenv("DRAWN"), 10, 64)
	for i := range uint64(10) {
		seed := cmp.Or(first, firstDrawn) + i
		server, capacity := testservers.Draw(seed)
		s := subject{name: fmt.Sprint("drawn-", seed), server: server, maxRate: 40, capacity: capacity}
		if server.OutageEvery > 0 {
			s.maxRate = 100 // after an outage, retries come in a wave of several times the capacity
		}
		subjects = append(subjects, s)
	}
	return subjects
}

// A trial is runs that no survey makes: another scenario, batching and retries, below 80% of the capacity.
// With a queue, errors or a tail, one run of a survey's length does not know its own p95 to within 10%. It is then
// several, each with a server of its own. Their predictions have the same arrivals.
type trial struct {
	name   string
	runs   []harness.Config
	actual []*reports.Summary
}

func (s subject) trials() []trial {
	runs, server := 1, s.server
	queues := server.Workers > 0 && server.Room >= 0 || server == testservers.Server{}
	if queues || server.OutageEvery > 0 || server.FailShare+server.SlowShare+server.Tail > 0 {
		runs = 4
	}
	at := func(name string, share float64, options client.Options) trial {
		const length = 275 * time.Second // they end before the surveys do, whose fits take the CPU
		t := trial{name: fmt.Sprintf("%s %.0f%%", name, 100*share), actual: make([]*reports.Summary, runs)}
		for i := range uint64(runs) {
			c := loadOf(name, poisson(share*cmp.Or(s.capacity, 20), length), options)
			c.Seed = 7 + i
			t.runs = append(t.runs, c)
		}
		return t
	}
	return []trial{
		at("parity", 0.75, client.Options{Retry: "none", Timeout: 5 * time.Second}),
		at("tribunal", 0.5, client.Options{Retry: "typesafe-sdk", Timeout: 3 * time.Second}),
		at("stagger", 0.25, client.Options{Retry: "jevchain", Window: 50 * time.Millisecond}),
	}
}

// BenchmarkSurvey surveys each server once, and holds the profile's predictions against runs on that server.
// "virtual" takes about two minutes of CPU. "real" goes over HTTP, all servers at once, and takes about seven minutes.
// SERVER is a pattern for the servers' names, and RECORDS a folder for the records of real surveys.
func BenchmarkSurvey(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	subjects := slices.DeleteFunc(append(tunedSubjects(), drawnSubjects()...), func(s subject) bool {
		return !regexp.MustCompile(os.Getenv("SERVER")).MatchString(s.name)
	})
	b.Run("virtual", func(b *testing.B) {
		score := &score{B: b}
		for _, s := range subjects {
			if s.nginx == "" {
				result, trials := s.measureVirtual(b)
				score.judge(s, result, trials)
			}
		}
		score.report()
	})
	b.Run("real", func(b *testing.B) {
		score := &score{B: b}
		var measured, judged sync.WaitGroup
		measured.Add(len(subjects))
		for _, s := range subjects {
			time.Sleep(150 * time.Millisecond) // or all their bursts would come at once
			judged.Go(func() {
				result, trials := s.measureReal(b)
				measured.Done()
				measured.Wait() // simulations would take the CPU from the surveys that are ending
				if result != nil {
					score.judge(s, result, trials)
				}
			})
		}
		judged.Wait()
		score.report()
	})
}

func (s subject) measureVirtual(b *testing.B) (*harness.FitResult, []trial) {
	result, _ := surveyed(b, s.server, s.maxRate)
	trials := s.trials()
	for _, t := range trials {
		for i, c := range t.runs {
			server := s.server
			server.Seed += 1000 * c.Seed
			t.actual[i] = actual(b, c, server)
		}
	}
	return result, trials
}

func (s subject) listen(b *testing.B, seed uint64) string {
	if s.nginx != "" {
		s.upstream.Seed += seed
		return s.upstream.BehindNginx(b, 10, s.nginx)
	}
	s.server.Seed += seed
	return s.server.Listen(b)
}

// measureReal makes the runs on other copies of the server while it surveys the first. It gives nil if any failed.
func (s subject) measureReal(b *testing.B) (result *harness.FitResult, trials []trial) {
	var all errgroup.Group
	trials = s.trials()
	for _, t := range trials {
		for i, c := range t.runs {
			c.Target.Target = s.listen(b, 1000*c.Seed+1)
			all.Go(func() error {
				run, err := harness.Run(b.Context(), c)
				if run == nil {
					return err
				}
				t.actual[i] = run.Summary
				return nil
			})
		}
	}
	c := harness.Config{Seed: 1, Load: harness.Load{Rate: s.maxRate}}
	if os.Getenv("RECORDS") != "" {
		c.Out = filepath.Join(os.Getenv("RECORDS"), s.name)
	}
	c.Target.Target = s.listen(b, 0)
	plan, err := harness.PrepareSurvey(c, nil)
	if err == nil {
		result, err = plan.Run(b.Context())
	}
	if err := errors.Join(err, all.Wait()); err != nil {
		b.Errorf("%s: %v", s.name, err)
		return nil, nil
	}
	return result, trials
}
