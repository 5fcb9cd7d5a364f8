package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// mockGrace is how long the attempts in flight get to end at Ctrl-C.
const mockGrace = 5 * time.Second

type mockConfig struct {
	listen   string
	seed     uint64
	mock     mockgateway.Options
	scenario scenarios.Options
}

func mockCommand() *cobra.Command {
	c := mockConfig{listen: "127.0.0.1:8787", seed: 1}
	cmd := &cobra.Command{
		Use:   "mock",
		Short: "Serve the mock gateway, for your application or its SDK",
		Example: `  probe mock
  probe mock --profile vercel-burst
  probe mock --fault 'outage: {from: 30s, for: 10s}'
  probe mock --cases cases.jsonl --questions questions.yaml --accuracy 0.8`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return c.serve(cmd.Context(), cmd.OutOrStdout()) },
	}
	fs := cmd.Flags()
	fs.SortFlags = false
	group(fs, "Server", func() {
		fs.Var(notEmpty(&c.listen), "listen", "the `address` to serve at; port 0 is any free one ("+c.listen+")")
		serverSeedFlag(fs, &c.seed)
	})
	group(fs, "Behaviour", func() { mockFlags(fs, &c.mock) })
	group(fs, "Labels to answer by", func() {
		fs.StringVar(&c.scenario.Scenario, "scenario", "",
			"take the labels and the profile from a built-in's `name` or a file")
		casesFlags(fs, &c.scenario.Cases)
	})
	return cmd
}

func (c *mockConfig) serve(ctx context.Context, out io.Writer) error {
	key := answerKey{rates: map[uint64]float64{}, knowers: map[uint64][]*scenarios.Scenario{}}
	resolve := func() (*mockgateway.Profile, error) { return c.mock.Resolve("") }
	if c.scenario.Scenario != "" || c.scenario.Cases.Cases != "" || c.scenario.Cases.Check() != nil {
		s, err := key.add(c.scenario)
		if err != nil {
			return err
		}
		resolve = func() (*mockgateway.Profile, error) { return harness.MockProfile(c.mock, s) }
	}
	if err := key.addBuiltins(); err != nil {
		return err
	}
	p, err := resolve()
	if err != nil {
		return err
	}
	p.BaseRates = key.rates
	if !strings.Contains(c.listen, ":") {
		return fmt.Errorf("--listen is %q; want a host and a port, such as 127.0.0.1:8787", c.listen)
	}
	server, err := mockgateway.Listen(c.listen, p, c.seed, key.truth)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	label := record.Target{Profile: p.Name, ProfileChanges: p.Changes}.ProfileLabel()
	fmt.Fprintf(out, mockGreeting, server.URL(), label, c.seed)

	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.Background(), mockGrace)
	defer cancel()
	server.Shutdown(grace)
	printCounts(out, server.Counts())
	return nil
}

const mockGreeting = `Mock gateway at %[1]s (profile %[2]s, seed %[3]d). Its answers are not Jev's.

AI SDK                createGateway({ baseURL: "%[1]s/v4/ai", apiKey: "mock-key" })
                      For models named by a string, assign that to globalThis.AI_SDK_DEFAULT_PROVIDER.
@ai-sdk/typesafe-ai   createTypeSafeAi({ baseURL: "%[1]s/v1", apiKey: "mock-key" })
TypeSafe SDK          TYPESAFE_BASE_URL=%[1]s TYPESAFE_API_KEY=mock-key
  as through Vercel   TYPESAFE_BASE_URL=%[1]s/typesafe TYPESAFE_API_KEY=mock-key
OpenRouter SDK        openRouter.alpha.decisions.create(request, { serverURL: "%[1]s" })
                      Give it in each call: this one ignores the client's own serverURL.
probe, plain HTTP     probe --target %[1]s/v1/evaluate

GET /health and /counts tell how it is doing. Ctrl-C stops it.
`

func printCounts(w io.Writer, counts mockgateway.Counts) {
	fmt.Fprintf(w, "\nAttempts: %d\n", counts.Attempts)
	for _, outcome := range slices.Sorted(maps.Keys(counts.ByOutcome)) {
		fmt.Fprintf(w, "  %-10s %d\n", outcome, counts.ByOutcome[outcome])
	}
}
