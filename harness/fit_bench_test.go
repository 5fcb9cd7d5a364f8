package harness_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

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
		{name: "per-question", server: testservers.PerQuestion, maxRate: 20},
		{name: "outages", server: testservers.Outages, maxRate: 60}, // retries come in waves,
		{name: "sliding-window", server: testservers.SlidingWindow, maxRate: 100, capacity: 10},
		{name: "fixed-window", server: testservers.FixedWindow, maxRate: 40, capacity: 10},
		{name: "token-bucket", server: testservers.TokenBucket, maxRate: 40, capacity: 12},
		{name: "scale-to-zero", server: testservers.ScaleToZero, maxRate: 20},
		{name: "serverless", server: testservers.Serverless, maxRate: 20},
		{name: "long-tail", server: testservers.LongTail, maxRate: 20},
		{name: "far-workers", server: testservers.FarWorkers, maxRate: 40, capacity: 20},
		{name: "troubled", server: testservers.Troubled, maxRate: 40, capacity: 20},
		{"nginx-limit_req", bucket, 40, 10, "limit_req zone=requests burst=20 nodelay;", plain},
		{"nginx-limit_conn", capped, 40, 20, "limit_conn connections 8;", plain},
		{"nginx-delaying", testservers.Server{}, 40, 10, "limit_req zone=requests burst=20; limit_req_status 429;", plain},
	}
}

// firstDrawn is to be changed whenever the fit is changed because of a drawn server.
const firstDrawn = 200

// drawnSubjects have mechanisms and parameters that are drawn from a seed, so that nothing is tuned to them.
func drawnSubjects(seed uint64) (subjects []subject) {
	for i := range uint64(10) {
		server, capacity := testservers.Draw(seed + i)
		subjects = append(subjects, subject{name: fmt.Sprint("drawn-", seed+i), server: server, maxRate: 40, capacity: capacity})
	}
	return subjects
}

// settings are runs that no survey makes: other scenarios, batches and retries, below 80% of the capacity.
func (s subject) settings(length time.Duration) map[string]harness.Config {
	at := func(share float64, scenario string, options client.Options) harness.Config {
		rate := share * cmp.Or(s.capacity, 20)
		c := harness.Config{Seed: 7, Client: options}
		c.Load, c.Scenario.Scenario = harness.Load{Rate: rate, Duration: length, Arrivals: harness.Poisson}, scenario
		return c
	}
	return map[string]harness.Config{
		"parity 75%":   at(0.75, "parity", client.Options{Retry: "none", Timeout: 5 * time.Second}),
		"tribunal 50%": at(0.5, "tribunal", client.Options{Retry: "typesafe-sdk", Timeout: 3 * time.Second}),
		"stagger 25%":  at(0.25, "stagger", client.Options{Retry: "jevchain", Window: 50 * time.Millisecond}),
	}
}

// BenchmarkSurvey surveys each server once, and holds the profile's predictions against runs on that server.
// "virtual" takes a few minutes of CPU. "real" goes over HTTP, all servers at once, and takes about ten minutes.
func BenchmarkSurvey(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	for _, clock := range []string{"virtual", "real"} {
		b.Run(clock, func(b *testing.B) {
			var all sync.WaitGroup
			for _, s := range append(tunedSubjects(), drawnSubjects(firstDrawn)...) {
				switch {
				case !regexp.MustCompile(os.Getenv("SERVER")).MatchString(s.name):
				case clock == "real":
					all.Go(func() { s.predictReal(b) })
				case s.nginx == "":
					s.predictVirtual(b)
				}
			}
			all.Wait()
		})
	}
}

func (s subject) predictVirtual(b *testing.B) {
	result, file := surveyed(b, s.server, s.maxRate)
	lines := s.describe(result)
	for name, c := range s.settings(20 * time.Minute) {
		lines = append(lines, s.judge(b, name, predicted(b, c, file), actual(b, c, s.server)))
	}
	fmt.Println(strings.Join(append(lines, s.judgeCapacity(b, file)), "\n"))
}

func (s subject) listen(b *testing.B, seed uint64) string {
	if s.nginx != "" {
		return s.upstream.BehindNginx(b, 10, s.nginx)
	}
	s.server.Seed += seed
	return s.server.Listen(b)
}

// predictReal makes the runs on other copies of the server while it surveys the first.
func (s subject) predictReal(b *testing.B) {
	settings, lines := s.settings(290*time.Second), make(chan string, 3)
	var file string
	surveyEnded := make(chan struct{})
	for name, c := range settings {
		live := c
		live.Target.Target = s.listen(b, 1)
		go func() {
			run, err := harness.Run(b.Context(), live)
			if <-surveyEnded; run == nil || file == "" {
				lines <- fmt.Sprint(s.name, " ", name, ": ", err)
				return
			}
			lines <- s.judge(b, name, predicted(b, c, file), run.Summary)
		}()
	}
	c := harness.Config{Seed: 1, Load: harness.Load{Rate: s.maxRate}}
	if dir := os.Getenv("RECORDS"); dir != "" {
		c.Out = dir + "/" + s.name
	}
	c.Target.Target = s.listen(b, 0)
	var report []string
	plan, err := harness.PrepareSurvey(c, nil)
	if err == nil {
		var result *harness.FitResult
		if result, err = plan.Run(b.Context()); err == nil {
			time.Sleep(20 * time.Second) // simulations would take the CPU from the runs that are ending
			file, report = profileFile(b, result), s.describe(result)
		}
	}
	close(surveyEnded)
	for range settings {
		report = append(report, <-lines)
	}
	if err != nil {
		b.Errorf("%s: %v", s.name, err)
		return
	}
	fmt.Println(strings.Join(append(report, s.judgeCapacity(b, file)), "\n"))
}

func (s subject) describe(r *harness.FitResult) []string {
	lines := []string{"== " + s.name}
	if testing.Verbose() {
		lines = append(lines, fmt.Sprintf("%+v", s.server), strings.Join(r.Profile.Measured, " "), fmt.Sprint(r.Check))
	}
	return lines
}

func (s subject) judge(b *testing.B, name string, got, want *reports.Summary) string {
	g, w := got.Calls, want.Calls
	p50, p95 := float64(g.Latency.P50/w.Latency.P50-1), float64(g.Latency.P95/w.Latency.P95-1)
	points := 100 * float64(g.Success.Value-w.Success.Value)
	if want.Generator.Distorts {
		name += " (late)" // the machine was too busy
	}
	return fmt.Sprintf("%-17s %-12s p50 %4.0f ms %+5.1f%%  p95 %5.0f ms %+6.1f%%  success %5.1f%% %+.1f  %s",
		s.name, name, w.Latency.P50, 100*p50, w.Latency.P95, 100*p95, 100*w.Success.Value, points,
		verdictOn(b, math.Abs(p50) <= 0.1 && math.Abs(p95) <= 0.1 && math.Abs(points) <= 2, got.Unfounded, got.Extrapolated))
}

func verdictOn(b *testing.B, near, unfounded bool, gaps []string) string {
	switch {
	case unfounded:
		b.Fail()
		return fmt.Sprintf("CANNOT TELL (near: %t) %s", near, gaps)
	case !near:
		b.Fail()
		return "MISS"
	}
	return "ok"
}

// judgeCapacity makes the same search on the profile and on the server itself, on the virtual clock.
// The search reads rate limits from the named profile, so the server goes by one that has none.
func (s subject) judgeCapacity(b *testing.B, file string) string {
	if s.capacity == 0 || s.server == (testservers.Server{}) {
		return ""
	}
	c := harness.Config{Seed: 3, Require: []string{"calls.p50<1s", "calls.success>=99%"}}
	c.Scenario.Scenario, c.Client.Retry = "parity", "none"
	if s.server.OutageEvery > 0 || s.server.FailShare > 0 {
		c.Client.Retry = "ai-sdk" // or no rate would do
	}
	s.server.Seed++
	search, want := capacityOn(b, c, file), float64(capacityOn(b, c.Against(s.server.Virtual), "openrouter").Rate)
	off := float64(search.Rate)/want - 1
	return fmt.Sprintf("%-17s capacity     %.1f/s %+.1f%%  %s", s.name, want, 100*off,
		verdictOn(b, math.Abs(off) <= 0.1, search.Unfounded, search.Extrapolated))
}
