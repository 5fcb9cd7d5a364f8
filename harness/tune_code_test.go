package harness_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/internal/clients"
	"github.com/jevprobe/probe/internal/dispatch"
	"github.com/jevprobe/probe/internal/longbench"
	"github.com/jevprobe/probe/internal/need"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
)

// compileTypeScript type-checks each text against the real SDKs, and returns the folder of their NAME.mjs.
func compileTypeScript(tb testing.TB, texts map[string]string) string {
	modules, _ := filepath.Abs("../mockgateway/testdata/sdks/node_modules")
	tsc := filepath.Join(modules, "typescript/bin/tsc")
	need.Program(tb, "node")
	need.File(tb, tsc, ".ci/sdks")
	dir := tb.TempDir()
	if err := os.Symlink(modules, filepath.Join(dir, "node_modules")); err != nil {
		tb.Fatal(err)
	}
	args := []string{tsc, "--strict", "--skipLibCheck", "--target", "es2022", "--module", "nodenext"}
	for name, text := range texts {
		args = append(args, name+".mts")
		if err := os.WriteFile(filepath.Join(dir, name+".mts"), []byte(text), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
	cmd := exec.CommandContext(tb.Context(), "node", args...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		tb.Fatalf("tsc: %v\n%s", err, out)
	}
	return dir
}

// tunedApp is what the application saw, and what a capture saw of it.
type tunedApp struct {
	OK            []float64
	Failed, Wrong int
	*harness.Result
}

func runTunedApp(tb testing.TB, dir, name string, mock mockgateway.Options, tickets, rate int) (app tunedApp) {
	ctx, stop := context.WithCancel(tb.Context())
	defer stop()
	ran := make(chan error, 1)
	c := harness.CaptureConfig{Mock: mock, Seed: 1, Out: tb.TempDir()}
	c.Ready = func(url string, _ record.Run) {
		go func() {
			defer stop()
			cmd := exec.CommandContext(ctx, "node", "../mockgateway/testdata/sdks/tuned.mjs",
				"file://"+filepath.Join(dir, name+".mjs"), url, fmt.Sprint(tickets), fmt.Sprint(rate))
			cmd.Env, cmd.Stderr = []string{"PATH=" + os.Getenv("PATH")}, tb.Output()
			out, err := cmd.Output()
			if err == nil {
				err = json.Unmarshal(out, &app)
			}
			ran <- err
		}()
	}
	result, err := harness.Capture(ctx, c)
	if err != nil {
		tb.Fatal(err)
	}
	if err := <-ran; err != nil {
		tb.Fatal(err)
	}
	app.Result = result
	slices.Sort(app.OK)
	return app
}

func TestPrintedCodeRunsOnTheRealSDKs(t *testing.T) {
	const ms, tickets, calls = time.Millisecond, 12, 36
	texts := map[string]string{}
	add := func(name, preset string, change func(*dispatch.Settings)) {
		s := clients.Of(preset).Defaults()
		change(&s)
		texts[preset+"-"+name] = clients.Of(preset).Code(s)
	}
	for _, preset := range []string{"ai-sdk", "typesafe-sdk", "huncho", "none"} {
		add("merges", preset, func(s *dispatch.Settings) {
			s.Batching, s.Window, s.MaxInFlight, s.Attempts, s.Backoff = true, 300*ms, 2, 12, ms
		})
		add("hedges", preset, func(s *dispatch.Settings) {
			s.Hedge, s.Timeout, s.MaxInFlight, s.Attempts, s.Backoff = 100*ms, 700*ms, 100, 8, ms
		})
	}
	add("own", "ai-sdk", func(s *dispatch.Settings) { s.Attempts = 1 })
	add("own", "typesafe-sdk", func(s *dispatch.Settings) { s.Attempts, s.Backoff, s.Timeout = 5, ms, 5*time.Second })
	dir := compileTypeScript(t, texts)

	failing := func(rate float64, faults ...string) mockgateway.Options {
		return mockgateway.Options{Latency: new(10 * ms), FailRate: &rate, Faults: faults}
	}
	check := func(name string, mock mockgateway.Options, holds func(app tunedApp, answered, attempts int64) bool) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := runTunedApp(t, dir, name, mock, tickets, 50)
			a := app.Summary.Attempts
			if app.Wrong > 0 || !holds(app, a.ByStatus["200"], a.Total) {
				t.Errorf("%d calls were ok, %d wrong and %d failed, on attempts %v", len(app.OK), app.Wrong, app.Failed, a.ByStatus)
			}
		})
	}
	for _, preset := range []string{"ai-sdk", "typesafe-sdk", "huncho", "none"} {
		check(preset+"-merges", failing(0.3), func(app tunedApp, answered, attempts int64) bool {
			return len(app.OK) == calls && answered < calls/2 && attempts > answered
		})
		check(preset+"-hedges", failing(0, "hang: {rate: 30%}"), func(app tunedApp, answered, attempts int64) bool {
			return len(app.OK) == calls && attempts > answered
		})
	}
	check("ai-sdk-own", failing(0.5), func(app tunedApp, answered, attempts int64) bool {
		return attempts == calls && int64(len(app.OK)) == answered && app.Failed > 0
	})
	check("typesafe-sdk-own", failing(1), func(app tunedApp, _, attempts int64) bool {
		return attempts == 5*calls && app.Failed == calls
	})

	const cancels = `globalThis.fetch = async () => Response.json({ answers: {} });
		await import("./huncho-merges.mjs");
		const stop = new AbortController();
		const call = fetch("/v1/systemone", { body: '{"questions":{"a":1}}', signal: stop.signal });
		stop.abort();
		process.exit(await call.then(() => 1, (error) => (error.name === "AbortError" ? 0 : 2)));`
	cmd := exec.CommandContext(t.Context(), "node", "--input-type=module", "-e", cancels)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("a call that waits for its batch was not cancelled: %v\n%s", err, out)
	}
}

// BenchmarkTunedCode captures an application, tunes on its traffic, and runs it again on the code that tune printed.
func BenchmarkTunedCode(b *testing.B) {
	longbench.SkipUnlessNamed(b)
	const tickets, rate = 300, 30
	calm := mockgateway.Options{Latency: new(200 * time.Millisecond), FailRate: new(0.0)}
	troubled := calm
	troubled.FailRate, troubled.Faults = new(0.1), []string{"hang: {rate: 2%}"}
	for _, preset := range []string{"ai-sdk", "typesafe-sdk"} {
		b.Run(preset, func(b *testing.B) {
			library := clients.Of(preset)
			before := compileTypeScript(b, map[string]string{"app": library.Code(library.Defaults())})
			c := harness.Config{Mock: troubled, Seed: 1, Require: []string{"calls.p95<700ms", "calls.p99<2s"}}
			c.Client.Timeout = 10 * time.Second // or the application might wait out a hang of five minutes
			c.Load.Traffic, c.Client.Retry = runTunedApp(b, before, "app", calm, tickets, rate).Dir, preset
			tuned, err := harness.Tune(b.Context(), harness.TuneConfig{Config: c})
			if err != nil {
				b.Fatal(err, resultOf(b, tuned, err).Finding)
			}
			app := runTunedApp(b, compileTypeScript(b, map[string]string{"app": tuned.Code}), "app", troubled, tickets, rate)
			b.Log(tuned.Finding, app.Summary.Attempts.ByStatus)
			for name, ratio := range map[string]float64{
				"p95":      app.OK[(len(app.OK)+app.Failed)*95/100] / float64(tuned.Best().Latency),
				"requests": float64(app.Summary.Attempts.Total) / (3 * tickets) / float64(tuned.Best().Attempts),
			} {
				b.ReportMetric(ratio, name+"/tune's")
				if math.Abs(ratio-1) > 0.1 {
					b.Errorf("the measured %s is %.2f times tune's", name, ratio)
				}
			}
		})
	}
}
