package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/jevprobe/probe/harness"
	"github.com/jevprobe/probe/jev"
	"github.com/jevprobe/probe/mockgateway"
	"github.com/jevprobe/probe/record"
	"github.com/jevprobe/probe/scenarios"
)

// mockGrace is how long the attempts in flight get to end at Ctrl-C.
const mockGrace = 5 * time.Second

func mockCommand() *cobra.Command {
	f, listen := newRunFlags(), "127.0.0.1:8787"
	cmd := &cobra.Command{
		Use:   "mock",
		Short: "Serve the mock gateway, for your application or its SDK",
		Example: `  probe mock
  probe mock --profile vercel-burst
  probe mock --fault 'outage: {from: 30s, for: 10s}'
  probe mock --cases cases.jsonl --questions questions.yaml --accuracy 0.8`,
		Args: noArguments,
		RunE: func(cmd *cobra.Command, _ []string) error { return serveMock(cmd.Context(), listen, f.config) },
	}
	fs := cmd.Flags()
	group(fs, "Server", func() {
		fs.Var(notEmpty(&listen), "listen", "the `address` to serve at; port 0 is any free one ("+listen+")")
	})
	f.lendServerSeed(fs, "Server")
	f.lend(fs, "Behaviour", behaviourFlags...)
	f.lend(fs, "Labels to answer by", append([]string{"scenario"}, caseFlags...)...)
	fs.Lookup("scenario").Usage = "take the labels and the profile from a built-in's `name` or a file"
	return cmd
}

func serveMock(ctx context.Context, listen string, c harness.Config) error {
	var known []*scenarios.Scenario // the first that has a label wins
	resolve := func() (*mockgateway.Profile, error) { return c.Mock.Resolve("") }
	if c.Scenario.Scenario != "" || c.Scenario.Cases.Cases != "" || c.Scenario.Cases.Check() != nil {
		s, err := scenarios.Load(c.Scenario)
		if err != nil {
			return err
		}
		known = append(known, s)
		resolve = func() (*mockgateway.Profile, error) { return harness.MockProfile(c.Mock, s) }
	}
	for _, name := range scenarios.Builtins() {
		s, err := scenarios.Load(scenarios.Options{Scenario: name})
		if err != nil {
			return err
		}
		known = append(known, s)
	}
	p, err := resolve()
	if err != nil {
		return err
	}
	if !strings.Contains(listen, ":") {
		return fmt.Errorf("--listen is %q; want a host and a port, such as 127.0.0.1:8787", listen)
	}
	var truth mockgateway.Truth
	p.BaseRates, truth = answerKey(known)
	server, err := mockgateway.Listen(listen, p, c.Seed, truth)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	label := record.Target{Profile: p.Name, ProfileChanges: p.Changes}.ProfileLabel()
	fmt.Printf(mockGreeting, server.URL(), `, apiKey: "mock-key"`, " TYPESAFE_API_KEY=mock-key", label, c.Seed)

	<-ctx.Done()
	grace, cancel := context.WithTimeout(context.Background(), mockGrace)
	defer cancel()
	server.Shutdown(grace)
	counts := server.Counts()
	fmt.Printf("\nAttempts: %d\n", counts.Attempts)
	for _, outcome := range slices.Sorted(maps.Keys(counts.ByOutcome)) {
		fmt.Printf("  %-10s %d\n", outcome, counts.ByOutcome[outcome])
	}
	return nil
}

// answerKey joins the labels of several scenarios, by the digests of their questions.
func answerKey(known []*scenarios.Scenario) (baseRates map[uint64]float64, truth mockgateway.Truth) {
	baseRates = map[uint64]float64{}
	asking := map[uint64][]*scenarios.Scenario{}
	for _, s := range known {
		for digest, rate := range s.BaseRates() {
			if asking[digest] == nil {
				baseRates[digest] = rate
			}
			asking[digest] = append(asking[digest], s)
		}
	}
	return baseRates, func(state jev.State, q *jev.Question) int {
		for _, s := range asking[q.Digest] {
			label := s.Truth(state, q)
			if label != jev.NoLabel {
				return label
			}
		}
		return jev.NoLabel
	}
}

// sdkSettings takes a base URL, and then what sets the key in JavaScript and in the environment.
const sdkSettings = `AI SDK                createGateway({ baseURL: "%[1]s/v4/ai"%[2]s })
                      For models named by a string, assign that to globalThis.AI_SDK_DEFAULT_PROVIDER.
@ai-sdk/typesafe-ai   createTypeSafeAi({ baseURL: "%[1]s/v1"%[2]s })
TypeSafe SDK          TYPESAFE_BASE_URL=%[1]s%[3]s
  as through Vercel   TYPESAFE_BASE_URL=%[1]s/typesafe%[3]s
OpenRouter SDK        openRouter.alpha.decisions.create(request, { serverURL: "%[1]s" })
`

const mockGreeting = `Mock gateway at %[1]s (profile %[4]s, seed %[5]d). Its answers are not Jev's.

` + sdkSettings + `                      Give it in each call: this one ignores the client's own serverURL.
probe, plain HTTP     probe --target %[1]s/v1/evaluate

GET /health and /counts tell how it is doing. Ctrl-C stops it.
`
